//! Reading test files in the JSON form of the SingleStepTests repositories.

use std::fs;
use std::io::Read;
use std::path::{Path, PathBuf};

use flate2::read::GzDecoder;
use serde_json::Value;

use crate::cpu::{Model, Register};

pub struct Folder {
    pub files: Vec<PathBuf>,
    metadata: Value,
}

pub struct Case {
    pub name: String,
    pub before: State,
    /// What is missing here has not changed.
    pub after: State,
    /// The flags that Intel defines for this instruction.
    pub defined_flags: u16,
    pub cycles: Option<u64>,
}

pub struct State {
    pub registers: Vec<(Register, u32)>,
    pub memory: Vec<(u32, u8)>,
}

impl Folder {
    pub fn open(path: &Path) -> Self {
        let entries =
            fs::read_dir(path).unwrap_or_else(|error| panic!("{}: {error}", path.display()));
        let mut files: Vec<_> = entries.map(|entry| entry.unwrap().path()).collect();
        files.retain(|file| file.to_string_lossy().ends_with(".json.gz"));
        files.sort();
        let metadata = fs::read(path.join("metadata.json"));
        let metadata = metadata.map_or(Value::Null, |text| serde_json::from_slice(&text).unwrap());
        Self { files, metadata }
    }

    /// The chip that the tests were recorded from, such as `8086` or `286`.
    pub fn chip(&self) -> &str {
        self.metadata["cpu"].as_str().unwrap_or("8086")
    }

    pub fn model(&self) -> Model {
        if self.chip().ends_with("8086") {
            Model::Exact8086
        } else {
            Model::I386
        }
    }

    pub fn cases(&self, file: &Path) -> Vec<Case> {
        let mut text = Vec::new();
        GzDecoder::new(fs::File::open(file).unwrap())
            .read_to_end(&mut text)
            .unwrap();
        let cases: Vec<Value> = serde_json::from_slice(&text).unwrap();
        let entry = self.entry(opcode_of(file));
        cases.iter().map(|case| Case::read(case, entry)).collect()
    }

    fn entry(&self, opcode: &str) -> &Value {
        match opcode.split_once('.') {
            Some((opcode, reg)) => &self.metadata["opcodes"][opcode]["reg"][reg],
            None => &self.metadata["opcodes"][opcode],
        }
    }
}

/// Such as `F6.4`.
pub fn opcode_of(file: &Path) -> &str {
    file.file_name()
        .unwrap()
        .to_str()
        .unwrap()
        .trim_end_matches(".json.gz")
}

impl Case {
    fn read(case: &Value, entry: &Value) -> Self {
        let mask = case["flags-mask"].as_u64().or(entry["flags-mask"].as_u64());
        let trace_length = case["cycles"].as_array().map(|trace| trace.len() as u64);
        Self {
            name: case["name"].as_str().unwrap().to_owned(),
            before: State::read(&case["initial"]),
            after: State::read(&case["final"]),
            defined_flags: mask.map_or(u16::MAX, |mask| mask as u16),
            cycles: case["cycle_count"].as_u64().or(trace_length),
        }
    }
}

impl State {
    fn read(state: &Value) -> Self {
        let number = |value: &Value| value.as_u64().unwrap() as u32;
        let registers = state["regs"].as_object().unwrap().iter();
        let memory = state["ram"].as_array().unwrap().iter();
        Self {
            registers: registers
                .map(|(name, value)| (Register::parse(name).unwrap(), number(value)))
                .collect(),
            memory: memory
                .map(|pair| (number(&pair[0]), number(&pair[1]) as u8))
                .collect(),
        }
    }
}
