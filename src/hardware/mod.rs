//! Memory and the devices around the CPU.

mod memory;

pub use memory::{Memory, ROM_START};
