//! Tells a program that is working from one that waits for input or will never go on.

use std::time::Duration;

use crate::cpu::Flag;
use crate::hardware::Picture;
use crate::machine::{Leg, LegKind, Machine, Period, Timeline};

const QUIET: Duration = Duration::from_millis(100);
/// A program that sleeps in HLT polls once a tick.
const POLL_GAP: Duration = Duration::from_millis(60);
/// How long a program that may be timing its wait gets the benefit of the doubt.
const DOUBT: Duration = Duration::from_secs(60);
const DOUBT_EFFORT: u64 = 2_000_000_000;

const TIMER_VECTORS: [u8; 3] = [0x08, 0x1C, 0x70];
pub const KEYBOARD_VECTOR: u8 = 0x09;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    Working,
    /// Blocked on input, or polling in vain with nothing to show for it.
    Waiting,
    /// Only input can make it go on.
    Starved,
}

struct Quiet {
    since: u64,
    effort: u64,
    picture: Picture,
    printed: usize,
}

#[derive(Default)]
pub struct Waiting {
    /// The call depth of the service that is blocked, and since when.
    blocked: Option<(usize, u64)>,
    last_poll: Option<u64>,
    quiet: Option<Quiet>,
}

impl Waiting {
    pub fn observe(&mut self, machine: &Machine, leg: &Leg) {
        let depth = machine.cpu.calls.depth();
        if leg.report.blocked {
            self.blocked.get_or_insert((depth, leg.start));
        } else if self.blocked.is_some_and(|(blocked, _)| {
            let retried = leg.kind == LegKind::Service;
            depth < blocked || (depth == blocked && retried)
        }) {
            self.blocked = None;
        }
        if leg.report.polled_in_vain {
            self.last_poll = Some(leg.start);
        }
    }

    /// Each command waits out its own quiet spell.
    pub fn begin_command(&mut self) {
        self.quiet = None;
    }

    pub fn wants_input(&self) -> bool {
        self.blocked.is_some() || self.last_poll.is_some()
    }

    /// To be asked between slices of a run.
    pub fn verdict(&mut self, timeline: &Timeline) -> Verdict {
        let machine = timeline.machine();
        let (now, clock) = (machine.now(), machine.devices.clock);
        let timed = TIMER_VECTORS.iter().any(|&vector| machine.hooked(vector));
        let asleep = machine.cpu.halted && !machine.devices.keyboard.busy();
        if let Some((_, since)) = self.blocked.filter(|_| asleep) {
            return match timed && now - since < clock.cycles(DOUBT) {
                true => Verdict::Waiting,
                false => Verdict::Starved,
            };
        }

        let idle = timeline.idle();
        let resting = idle.is_some() || machine.cpu.halted;
        if idle.is_some_and(|period| period.polls) || (resting && takes_input_itself(machine)) {
            self.last_poll = Some(now);
        }
        self.last_poll
            .take_if(|last| now - *last > clock.cycles(POLL_GAP));
        if self.last_poll.is_none() || machine.devices.tone().is_some() {
            self.quiet = None;
            return Verdict::Working;
        }
        let (picture, printed) = (machine.picture(), timeline.printed());
        self.quiet
            .take_if(|quiet| quiet.picture != picture || quiet.printed != printed);
        let quiet = self.quiet.get_or_insert(Quiet {
            since: now,
            effort: timeline.effort(),
            picture,
            printed,
        });

        let sure = !timed && idle.is_some_and(|period| !period.reads_clock);
        let doubt_spent = now - quiet.since >= clock.cycles(DOUBT)
            || timeline.effort() - quiet.effort >= DOUBT_EFFORT;
        match now - quiet.since >= clock.cycles(QUIET) {
            false => Verdict::Working,
            true if sure || doubt_spent => Verdict::Starved,
            true => Verdict::Waiting,
        }
    }
}

fn takes_input_itself(machine: &Machine) -> bool {
    machine.hooked(KEYBOARD_VECTOR) || machine.bios.mouse_callback().is_some()
}

/// Whether the CPU is halted where no interrupt can wake it.
pub fn halted_for_good(machine: &Machine) -> bool {
    machine.cpu.halted && !machine.cpu.flag(Flag::Interrupt)
}

/// Whether the program is in a loop that nothing can ever change.
pub fn spinning_for_good(timeline: &Timeline) -> bool {
    let machine = timeline.machine();
    let hooks = takes_input_itself(machine) || TIMER_VECTORS.iter().any(|&v| machine.hooked(v));
    let blind = |period: Period| !period.polls && !period.reads_clock;
    !hooks && timeline.idle().is_some_and(blind)
}
