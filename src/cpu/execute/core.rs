//! Everything that an instruction can touch.

use super::Marks;
use crate::cpu::engine::Code;
use crate::cpu::{Access, Cpu, FarPtr, Notice, NoticeKind, Ports, Ram};

pub struct Core<'a> {
    /// By value, which saves every handler a load.
    pub cpu: Cpu,
    pub ram: &'a mut Ram,
    pub marks: &'a Marks,
    pub code: Code<'a>,
    pub ports: &'a mut dyn Ports,
    pub log: Log<'a>,
    /// The instruction that the careful path is running.
    pub current: FarPtr,
    /// The cycle count at which a REP must pause.
    pub deadline: u64,
    /// A notice was raised or a port accessed, so the run is over.
    pub must_end: bool,
    /// The fast path stopped at an instruction that needs the careful one.
    pub declined: bool,
}

pub struct Log<'a> {
    /// Present while tracing.
    pub accesses: Option<&'a mut Vec<Access>>,
    pub notices: &'a mut Vec<Notice>,
    /// Bytes of cached code that have been written.
    pub overwritten: &'a mut Vec<u32>,
}

impl Core<'_> {
    pub(super) fn notice(&mut self, kind: NoticeKind) {
        self.log.notices.push(Notice {
            at: self.current,
            kind,
        });
        self.must_end = true;
    }

    pub(super) fn input(&mut self, port: u16, bytes: u16) -> u32 {
        self.must_end = true;
        (0..bytes).fold(0, |value, index| {
            let byte = self.ports.input(port.wrapping_add(index), self.cpu.cycles);
            value | u32::from(byte) << (8 * index)
        })
    }

    pub(super) fn output(&mut self, port: u16, bytes: u16, value: u32) {
        self.must_end = true;
        for (index, byte) in (0..bytes).zip(value.to_le_bytes()) {
            self.ports
                .output(port.wrapping_add(index), byte, self.cpu.cycles);
        }
    }
}
