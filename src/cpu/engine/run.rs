//! The loop that decides, between instructions, whether to go on and by which path.

use super::thread::{Cached, Fuel};
use super::volatile::Recent;
use crate::cpu::execute::Core;
use crate::cpu::{Cpu, Limits, Mark};

/// Why the loop has given the cache back.
pub enum Pause {
    Ended,
    CodeWritten,
    NotCached,
}

pub struct Run {
    limits: Limits,
    /// The cycle count at the start. Until it moves, nothing has run.
    start: u64,
    /// A REP has paused, so execution has not arrived anywhere new.
    repeating: bool,
}

impl Run {
    pub fn new(cpu: &Cpu, limits: Limits) -> Self {
        Self {
            limits,
            start: cpu.cycles,
            repeating: false,
        }
    }

    pub fn resume(&mut self, core: &mut Core, recent: &mut Recent) -> Pause {
        loop {
            let cpu = &core.cpu;
            let at = cpu.code();
            let interrupted = self.limits.interrupt_waiting && cpu.accepts_interrupt();
            let stopped = core.marks[at.linear() as usize] & Mark::STOP.0 != 0 && !self.repeating;
            if cpu.cycles >= self.limits.cycles
                || cpu.instructions >= self.limits.instructions
                || cpu.halted
                || core.must_end
                || (interrupted || stopped) && cpu.cycles != self.start
            {
                return Pause::Ended;
            }
            if !core.log.overwritten.is_empty() {
                return Pause::CodeWritten;
            }
            let Some(code @ [first, ..]) = core.code.find(at) else {
                return Pause::NotCached;
            };

            // In these cases something may happen after one instruction, or one iteration.
            let singly = interrupted || cpu.shielded || cpu.flags.trap || first.volatile;
            if std::mem::take(&mut core.declined) || singly || core.log.accesses.is_some() {
                core.deadline = if singly { 0 } else { self.limits.cycles };
                self.repeating = !if first.volatile {
                    core.execute(&recent.decode(core.cpu.model, core.ram, at))
                } else {
                    core.execute(&first.op)
                };
            } else {
                self.run_fast(core, first, code);
            }
        }
    }

    #[inline(always)]
    fn run_fast<'a>(&mut self, core: &mut Core<'a>, first: &Cached, code: &'a [Cached]) {
        let fuel = Fuel::new(
            self.limits.cycles - core.cpu.cycles,
            self.limits.instructions - core.cpu.instructions,
        );
        let (cycles, instructions) = (first.handler)(core, code, fuel).spent_since(fuel);
        core.cpu.cycles += cycles;
        core.cpu.instructions += instructions;
        self.repeating &= instructions == 0;
    }
}
