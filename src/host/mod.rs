//! Everything that touches the host: the command line, window, terminal, sound, files and real time.

mod cli;
mod drive;
mod frontend;
mod launch;
#[cfg(all(unix, not(target_os = "macos")))]
mod library;
mod pacing;
mod pipe;
mod program;
mod prompt;
mod results;
mod settings;
mod signals;
mod sound;
mod stage;
mod streams;
mod terminal;
mod view;
mod window;

pub use launch::main;
