//! Everything that touches the host: window, terminal, sound, files and real time.
