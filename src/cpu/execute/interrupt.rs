//! Entering and leaving interrupt handlers.

use super::control::{Via, far_return_address, go_far, track_arrival};
use super::form::Careful;
use super::memory::{Intent, Location};
use super::{Core, Fault, Flow, Form, Outcome, Step};
use crate::cpu::decode::INTERRUPT_CYCLES;
use crate::cpu::op::{OUT_OF_BOUNDS, OVERFLOW};
use crate::cpu::registers::{Slot, Width};
use crate::cpu::{FarPtr, Frame, FrameKind};

pub fn int(x: &mut Step<impl Form>, vector: u8) -> Outcome {
    x.core.cpu.ip = x.op.next_ip;
    x.core.enter_handler(vector, FrameKind::Software(vector));
    Ok(Flow::Jump(x.core.cpu.ip))
}

pub fn into(x: &mut Step<impl Form>) -> Outcome {
    if !x.flags().overflow {
        return Ok(Flow::Next);
    }
    x.extra_cycles = INTERRUPT_CYCLES;
    int(x, OVERFLOW)
}

pub fn iret(x: &mut Step<impl Form>) -> Outcome {
    let (target, flags) = (far_return_address(x)?, x.stack_item(2)?);
    track_arrival(x, target, Via::Iret)?;
    x.set_sp(x.sp_after(3));
    x.core.cpu.set_flags(flags as u16);
    Ok(go_far(x, target))
}

pub fn bound(x: &mut Step<impl Form>) -> Outcome {
    let width = x.width();
    let (index, lowest) = (x.read(0)?, x.read(1)?);
    let highest = x.read_memory(
        x.op.address.segment,
        x.offset(1, width.bytes().into()),
        width,
    )?;
    if (width.signed(lowest)..=width.signed(highest)).contains(&width.signed(index)) {
        Ok(Flow::Next)
    } else {
        Err(Fault::Exception(OUT_OF_BOUNDS))
    }
}

impl Core<'_> {
    /// An interrupt that no instruction asked for. It returns to CS:IP.
    pub fn interrupt(&mut self, vector: u8, kind: FrameKind) {
        self.cpu.cycles += u64::from(INTERRUPT_CYCLES);
        self.enter_handler(vector, kind);
    }

    fn enter_handler(&mut self, vector: u8, kind: FrameKind) {
        let slot = Location::unchecked(
            FarPtr::new(0, u16::from(vector) * 4),
            Width::Double,
            Intent::Read,
        );
        let handler = self.load::<Careful>(slot);
        let target = FarPtr::new((handler >> 16) as u16, handler as u16);
        let return_to = self.cpu.code();
        // These pushes wrap on every model: a real 386 would shut down.
        for word in [self.cpu.flags(), return_to.segment, return_to.offset] {
            self.cpu.regs[Slot::Sp] = self.cpu.regs[Slot::Sp].wrapping_sub(2);
            let top = Location::unchecked(self.cpu.stack(), Width::Word, Intent::Push);
            self.store::<Careful>(top, word.into());
        }
        let cpu = &mut self.cpu;
        cpu.calls.push(Frame {
            kind,
            site: self.current,
            target,
            return_to,
            stack: cpu.stack(),
        });
        cpu.flags.interrupt = false;
        cpu.flags.trap = false;
        cpu.halted = false;
        cpu.shielded = false;
        cpu.jump(target);
    }
}
