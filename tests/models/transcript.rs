//! Reads what a script prints while it runs, since a long game prints more than is worth keeping.

use std::fs::File;
use std::io::{BufRead, BufReader, Lines};
use std::process::{Child, ChildStdout, Stdio};

use super::Screen;
use crate::common::Lab;

/// A command to put after those that narrate, such as `until`, for `past_mark` to find.
pub const MARK: &str = "print 86";

pub struct Transcript {
    child: Child,
    lines: Lines<BufReader<ChildStdout>>,
    lab: Lab,
}

impl Transcript {
    pub fn of(arguments: &[&str], script: &str) -> Self {
        let lab = Lab::new();
        let mut child = lab
            .write("play.lab", script)
            .command()
            .args(arguments)
            .args(["-x", "play.lab"])
            .stdin(Stdio::null())
            .stdout(Stdio::piped())
            .stderr(File::create(lab.path("stderr")).unwrap())
            .spawn()
            .unwrap();
        let lines = BufReader::new(child.stdout.take().unwrap()).lines();
        Self { child, lines, lab }
    }

    pub fn past_mark(mut self) -> Self {
        while !self.line().starts_with("86 = ") {}
        self
    }

    /// The value that a `print` gave.
    pub fn number(&mut self) -> usize {
        let line = self.line();
        let value = line
            .rsplit_once(" = ")
            .and_then(|(_, value)| value.split(' ').next());
        let number = value.and_then(|value| value.parse().ok());
        number.unwrap_or_else(|| panic!("expected a value, found `{line}`"))
    }

    /// What a `dump` of this many bytes gave.
    pub fn bytes(&mut self, count: usize) -> Vec<u8> {
        const BYTES_IN_A_LINE: usize = 16;
        let mut bytes = Vec::new();
        while bytes.len() < count {
            let line = self.line();
            let wanted = BYTES_IN_A_LINE.min(count - bytes.len());
            for hex in line.split_whitespace().skip(1).take(wanted) {
                let byte = u8::from_str_radix(hex, 16);
                bytes.push(byte.unwrap_or_else(|_| panic!("expected a dump, found `{line}`")));
            }
        }
        bytes
    }

    pub fn words(&mut self, count: usize) -> Vec<usize> {
        let word = |pair: &[u8]| usize::from(pair[0]) | usize::from(pair[1]) << 8;
        self.bytes(2 * count).chunks(2).map(word).collect()
    }

    /// What `screen` and then `screen attr` gave.
    pub fn screen(&mut self, rows: usize) -> Screen {
        let lines: Vec<String> = (0..2 * rows).map(|_| self.line()).collect();
        Screen::parse(&lines[..rows], &lines[rows..])
    }

    /// The run must end well, with no warning and nothing more to say.
    pub fn finish(mut self) {
        let rest: Vec<String> = self.lines.by_ref().map(Result::unwrap).collect();
        let status = self.child.wait().unwrap();
        assert_eq!((self.complaints().as_str(), status.code()), ("", Some(0)));
        assert_eq!(rest, [""; 0]);
    }

    fn line(&mut self) -> String {
        match self.lines.next() {
            Some(line) => line.unwrap(),
            None => panic!("the run ended early: {}", self.complaints()),
        }
    }

    fn complaints(&self) -> String {
        self.lab.text("stderr")
    }
}

impl Drop for Transcript {
    fn drop(&mut self) {
        // A failed test must not leave its run behind. One that has ended refuses both harmlessly.
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
