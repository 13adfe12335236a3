//! Everything that touches the host: window, terminal, sound, files and real time.

#[cfg(all(unix, not(target_os = "macos")))]
mod library;
pub mod sound;
pub mod terminal;
pub mod view;
pub mod window;
