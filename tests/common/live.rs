//! For tests that watch lab86 while it runs.

use std::process::Command;
use std::thread::sleep;
use std::time::{Duration, Instant};

/// Only ends a wait that has failed.
const PATIENCE: Duration = Duration::from_secs(120);

/// Shows the pointer and prints `ready`. Then prints `*` for each press of a mouse button and
/// echoes each key, until Esc ends it with code 7.
pub const ECHO: &str = "
        org     100h
        xor     ax, ax
        int     33h
        mov     ax, 1
        int     33h
        mov     dx, ready
        mov     ah, 9
        int     21h
        xor     si, si
poll:   mov     ax, 3
        int     33h
        xchg    si, bx
        mov     al, '*'
        cmp     si, bx
        ja      print
        mov     ah, 1
        int     16h
        jz      poll
        mov     ah, 0
        int     16h
        cmp     al, 1Bh
        je      quit
print:  int     29h
        jmp     poll
quit:   mov     ax, 4C07h
        int     21h
ready:  db      'ready', 13, 10, '$'
";

/// Tries until an attempt succeeds, and fails with the last complaint if none does.
#[track_caller]
pub fn eventually<T>(mut attempt: impl FnMut() -> Result<T, String>) -> T {
    let start = Instant::now();
    loop {
        match attempt() {
            Ok(value) => return value,
            Err(complaint) => assert!(start.elapsed() < PATIENCE, "{complaint}"),
        }
        sleep(Duration::from_millis(50));
    }
}

/// A tool's standard output, or else its complaint.
pub fn output_of(command: &mut Command) -> Result<String, String> {
    let output = command
        .output()
        .unwrap_or_else(|error| panic!("{command:?}: {error}"));
    match output.status.success() {
        true => Ok(String::from_utf8_lossy(&output.stdout).into()),
        false => Err(format!(
            "{command:?}: {}",
            String::from_utf8_lossy(&output.stderr)
        )),
    }
}

pub fn signal(name: &str, process: &str) {
    output_of(Command::new("sh").args(["-c", &format!("kill -s {name} {process}")])).unwrap();
}
