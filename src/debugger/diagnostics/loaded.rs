//! The program as DOS loaded it, and the places in it that are worth a look.

use std::ops::Range;

use super::stack::Guards;
use crate::cpu::{FarPtr, Ram};
use crate::machine::Machine;
use crate::services::dos::Program;
use crate::source::{DebugInfo, LineKind};

pub struct Loaded {
    pub program: Program,
    /// The image, and the reserved space that follows it if the source tells of any.
    pub extent: Range<u32>,
    /// Where execution has no business arriving, in order: address 0 and each line of data.
    pub stops: Vec<u32>,
    pub guards: Guards,
    bytes: Vec<u8>,
}

impl Loaded {
    pub fn new(machine: &Machine, info: &DebugInfo) -> Self {
        let program = machine.dos.program().clone();
        let image = &program.image;
        let end = info.lines().last().map_or(0, |line| line.range.end);
        let mut stops = vec![0];
        let mut previous_end = None;
        for line in info.lines() {
            if line.kind != LineKind::Code {
                // Falling through the padding between sections may overshoot the line's start.
                stops.extend(previous_end.filter(|&end| end < line.range.start));
                stops.push(line.range.start);
            }
            previous_end = Some(line.range.end);
        }
        Self {
            extent: image.start..image.end.max(end),
            stops,
            guards: Guards::new(machine, info),
            bytes: machine.memory.ram()[image.start as usize..image.end as usize].to_vec(),
            program,
        }
    }

    pub fn stops_at(&self, at: FarPtr) -> bool {
        self.stops.binary_search(&at.linear()).is_ok()
    }

    /// Whether the program has changed any of these bytes of its extent.
    pub fn changed(&self, ram: &Ram, mut range: Range<u32>) -> bool {
        range.any(|address| {
            let index = address.wrapping_sub(self.extent.start) as usize;
            let original = self.bytes.get(index).unwrap_or(&0);
            ram.get(address as usize) != Some(original)
        })
    }
}
