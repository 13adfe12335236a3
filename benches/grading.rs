//! Times each grading sheet on its game, and fails if one takes more than 5 seconds.

use std::process::{Command, ExitCode};
use std::time::{Duration, Instant};

const LIMIT: Duration = Duration::from_secs(5);
const RUNS: usize = 5;

fn time_sheet(game: &str) -> Duration {
    let sheet = format!("{}/asm/{game}/grade.lab", env!("CARGO_MANIFEST_DIR"));
    let mut command = Command::new(env!("CARGO_BIN_EXE_lab86"));
    command.args([&format!("{game}.com"), "--read-only", "-x", &sheet]);
    let start = Instant::now();
    let output = command.output().expect("lab86 should start");
    let taken = start.elapsed();
    assert!(
        output.stdout.ends_with(b"score: 50/50\n"),
        "{game} lost points"
    );
    taken
}

fn main() -> ExitCode {
    let mut status = ExitCode::SUCCESS;
    for game in ["hanoi", "fifteen"] {
        let mut times = [game; RUNS].map(time_sheet);
        times.sort();
        let median = times[RUNS / 2];
        println!("{game:8} {median:.2?} (median of {RUNS}; the limit is {LIMIT:?})");
        if median > LIMIT {
            status = ExitCode::FAILURE;
        }
    }
    status
}
