//! The string instructions.

use std::ops::Range;

use super::form::Careful;
use super::memory::Intent;
use super::{Fault, Flow, Form, Outcome, Step};
use crate::cpu::decode::iteration_cycles;
use crate::cpu::op::{Repeat, Text};
use crate::cpu::registers::{Slot, Width};
use crate::cpu::{FarPtr, Flag, MEMORY_SIZE};

/// Without a REP, or one iteration with it.
#[inline(always)]
pub fn once(x: &mut Step<impl Form>, text: Text) -> Outcome {
    let width = x.width();
    let (source, si) = (x.op.address.segment, x.get(x.address_width(), Slot::Si));
    let di = x.get(x.address_width(), Slot::Di);
    let port = x.get(Width::Word, Slot::Dx) as u16;
    match text {
        Text::Movs | Text::Stos | Text::Ins => {
            let place = x.writable(Slot::Es, di, width)?;
            let value = match text {
                Text::Movs => x.read_memory(source, si, width)?,
                Text::Stos => x.get(width, Slot::Ax),
                _ => x.core.input(port, width.bytes()),
            };
            x.store(place, value);
        }
        Text::Cmps | Text::Scas => {
            let a = match text {
                Text::Cmps => x.read_memory(source, si, width)?,
                _ => x.get(width, Slot::Ax),
            };
            let b = x.read_memory(Slot::Es, di, width)?;
            x.flags().subtract(width, a, b, false);
        }
        Text::Lods => {
            let value = x.read_memory(source, si, width)?;
            x.set(width, Slot::Ax, value);
        }
        Text::Outs => {
            let value = x.read_memory(source, si, width)?;
            x.core.output(port, width.bytes(), value);
        }
    }
    advance(x, text, 1);
    Ok(Flow::Next)
}

/// The fixed cost is charged when the last iteration is done, so pausing changes no total.
pub(super) fn repeated(x: &mut Step<Careful>, text: Text) -> Outcome {
    let counter = x.address_width();
    let cycles = u64::from(iteration_cycles(text));
    let mut count = x.get(counter, Slot::Cx);
    let mut in_bulk = x.core.log.accesses.is_none();
    while count != 0 {
        let affordable = x
            .core
            .deadline
            .saturating_sub(x.core.cpu.cycles)
            .div_ceil(cycles);
        let wanted = affordable.min(count.into()) as u32;
        let done = match in_bulk.then(|| bulk(x, text, wanted)).flatten() {
            Some(done) => done,
            None => {
                in_bulk = false;
                iterate(x, text)?
            }
        };
        count -= done;
        x.set(counter, Slot::Cx, count);
        x.core.cpu.cycles += u64::from(done) * cycles;
        if count == 0
            || compares(text) && x.flags().get(Flag::Zero) != (x.op.repeat == Repeat::WhileEqual)
        {
            break;
        }
        let core = &x.core;
        if core.cpu.cycles >= core.deadline || core.must_end || !core.log.overwritten.is_empty() {
            return Ok(Flow::Again);
        }
    }
    Ok(Flow::Next)
}

fn iterate(x: &mut Step<Careful>, text: Text) -> Result<u32, Fault> {
    once(x, text).map(|_| 1)
}

/// Does `count` iterations at once, or those up to the one that ends a comparison, if memory is plain.
fn bulk(x: &mut Step<Careful>, text: Text, count: u32) -> Option<u32> {
    let size = usize::from(x.width().bytes());
    let target = span(x, Slot::Es, Slot::Di, count)?;
    let accumulator = &x.get(x.width(), Slot::Ax).to_le_bytes()[..size];
    let backwards = x.flags().direction;
    let source = match text {
        Text::Movs | Text::Cmps => span(x, x.op.address.segment, Slot::Si, count)?,
        Text::Stos | Text::Scas => 0..0,
        Text::Lods | Text::Ins | Text::Outs => return None,
    };
    let ram = &mut *x.core.ram;

    if compares(text) {
        // Skip the iterations that go on; the last is run as usual, for its flags.
        let while_equal = x.op.repeat == Repeat::WhileEqual;
        let goes_on = |&nth: &usize| {
            let at = size
                * if backwards {
                    count as usize - 1 - nth
                } else {
                    nth
                };
            let a = if text == Text::Cmps {
                &ram[source.start + at..][..size]
            } else {
                accumulator
            };
            a.iter().eq(&ram[target.start + at..][..size]) == while_equal
        };
        let skipped = (0..count as usize - 1).take_while(goes_on).count() as u32;
        advance(x, text, skipped);
        return Some(skipped + iterate(x, text).ok()?);
    }

    let marks = x.core.marks[target.clone()]
        .iter()
        .fold(0, |all, marks| all | marks);
    if marks & Intent::Write.marks() != 0 {
        return None;
    }
    if text == Text::Movs {
        // Such an overlap repeats a pattern, which a block copy would not.
        let (behind, ahead) = if backwards {
            (&target, &source)
        } else {
            (&source, &target)
        };
        if behind.start < ahead.start && ahead.start < behind.end {
            return None;
        }
        ram.copy_within(source, target.start);
    } else {
        fill(&mut ram[target], accumulator);
    }
    advance(x, text, count);
    Some(count)
}

fn fill(bytes: &mut [u8], pattern: &[u8]) {
    match *pattern {
        [a, b] => bytes.as_chunks_mut().0.fill([a, b]),
        [a, b, c, d] => bytes.as_chunks_mut().0.fill([a, b, c, d]),
        _ => bytes.fill(pattern[0]),
    }
}

/// The memory that `count` iterations cover, unless there is none or it wraps.
fn span(x: &Step<Careful>, segment: Slot, pointer: Slot, count: u32) -> Option<Range<usize>> {
    let size = u32::from(x.width().bytes());
    let length = count.checked_mul(size)?;
    let behind = length.checked_sub(size)? * u32::from(x.core.cpu.flags.direction);
    let lowest = x.get(x.address_width(), pointer).checked_sub(behind)?;
    let start = FarPtr::new(x.core.cpu.regs[segment], lowest as u16).linear() as usize;
    let end = start + length as usize;
    (lowest.checked_add(length)? <= 0x1_0000 && end <= MEMORY_SIZE).then_some(start..end)
}

fn compares(text: Text) -> bool {
    matches!(text, Text::Cmps | Text::Scas)
}

#[inline(always)]
fn advance(x: &mut Step<impl Form>, text: Text, items: u32) {
    let bytes = items * u32::from(x.width().bytes());
    let step = if x.flags().direction {
        bytes.wrapping_neg()
    } else {
        bytes
    };
    let width = x.address_width();
    if matches!(text, Text::Movs | Text::Cmps | Text::Lods | Text::Outs) {
        x.set(width, Slot::Si, x.get(width, Slot::Si).wrapping_add(step));
    }
    if !matches!(text, Text::Lods | Text::Outs) {
        x.set(width, Slot::Di, x.get(width, Slot::Di).wrapping_add(step));
    }
}
