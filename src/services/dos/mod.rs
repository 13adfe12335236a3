//! DOS 5: the program loader and interrupts 20h to 2Fh.

pub mod drive;
mod error;
