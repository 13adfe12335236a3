//! Everything that touches the host: window, terminal, sound, files and real time.

pub mod drive;
#[cfg(all(unix, not(target_os = "macos")))]
mod library;
pub mod sound;
pub mod terminal;
pub mod view;
pub mod window;
