//! The processor: its state, and the engine that runs it.

mod address;
mod call_stack;
mod flags;
mod interface;
mod named;
mod registers;
mod state;

pub use address::{FarPtr, MEMORY_SIZE, Ram};
pub use call_stack::{CallStack, Frame, FrameKind};
pub use flags::Flag;
pub use interface::{Access, Limits, Mark, Notice, NoticeKind, Ports};
pub use named::Register;
pub use registers::{Reg8, Reg16, Seg};
pub use state::{Cpu, Model, Registers};
