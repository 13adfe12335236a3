//! One run of one program, with all that the user has set up around it.

use std::collections::BTreeMap;
use std::time::Duration;

use super::arguments::Operand;
use super::breakpoints::Breakpoints;
use super::commands::{drive::Promised, procedures::Call};
use super::diagnostics::Diagnostics;
use super::expression::Scope;
use super::outside::Outside;
use super::patience::Waiting;
use super::report::TestResult;
use super::run::Crash;
use super::trace::Trace;
use super::trouble::{Outcome, Trouble};
use crate::cpu::FarPtr;
use crate::machine::{Event, Machine, Retention, Timeline};
use crate::source::{DebugInfo, FileId};

#[derive(Clone, Copy)]
pub struct Options {
    pub debug: bool,
    pub quiet: bool,
    pub colour: bool,
    pub timeout: Option<Duration>,
    pub recording: bool,
    pub retention: Retention,
}

/// What commands have set up. Every test starts with a copy.
#[derive(Clone, Default)]
pub(super) struct Setup {
    pub breakpoints: Breakpoints,
    /// Each under the spelling of its first `let`.
    pub variables: BTreeMap<String, i64>,
    pub displays: Vec<Operand>,
    pub limit: Option<Duration>,
    pub call: Option<Call>,
    pub promised: Promised,
    pub crash: Option<Crash>,
    /// The recording being replayed cannot be expected to end in the same machine.
    pub foreign_timing: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Mode {
    Script,
    /// A sheet, whose output is its results: commands do not narrate.
    Test,
    Prompt,
}

/// Where `dump`, `disasm` and `list` go on when they are given no place.
#[derive(Default)]
pub(super) struct Paging {
    pub dump: Option<FarPtr>,
    pub disasm: Option<FarPtr>,
    pub list: Option<(FileId, u32)>,
}

pub struct Session<'a> {
    pub(super) outside: &'a mut dyn Outside,
    pub(super) timeline: Timeline,
    pub(super) info: &'a DebugInfo,
    pub(super) options: Options,
    pub(super) mode: Mode,
    pub(super) setup: Setup,
    pub(super) diagnostics: Diagnostics,
    pub(super) waiting: Waiting,
    pub(super) paging: Paging,
    pub(super) trace: Option<Trace>,
    pub(super) full_screen: bool,
    /// When the handler was entered of the last INT that a breakpoint has stopped in front of.
    pub(super) interrupt_reported: Option<u64>,
    /// Emulated time run so far, over all tests and restarts.
    pub(super) elapsed: u64,
    /// A command may be several runs, which share one limit.
    pub(super) command_began: u64,
    /// Turns of `repeat` asked for by the script, or by the last line at the prompt.
    pub(super) turns: i64,
    pub(super) results: Vec<TestResult>,
    /// What a script's troubles so far make the exit status.
    pub(super) status: u8,
}

impl<'a> Session<'a> {
    pub fn new(
        machine: Machine,
        info: &'a DebugInfo,
        options: Options,
        outside: &'a mut dyn Outside,
    ) -> Self {
        let diagnostics = Diagnostics::new(&machine, info);
        let mut timeline = Timeline::new(machine, options.retention);
        if options.recording {
            timeline.keep_for_recording();
        }
        Self {
            outside,
            diagnostics,
            timeline,
            info,
            options,
            mode: Mode::Script,
            setup: Setup::default(),
            waiting: Waiting::default(),
            paging: Paging::default(),
            trace: None,
            full_screen: false,
            interrupt_reported: None,
            elapsed: 0,
            turns: 0,
            command_began: 0,
            results: Vec::new(),
            status: 0,
        }
    }

    pub fn machine(&self) -> &Machine {
        self.timeline.machine()
    }

    /// The run as it ended, and its tests.
    pub fn finish(self) -> (Timeline, Vec<TestResult>) {
        (self.timeline, self.results)
    }

    pub(super) fn scope(&self) -> Scope<'_> {
        self.scope_of(self.machine())
    }

    pub(super) fn scope_of<'s>(&'s self, machine: &'s Machine) -> Scope<'s> {
        Scope {
            cpu: &machine.cpu,
            ram: machine.memory.ram(),
            info: self.info,
            variables: &self.setup.variables,
        }
    }

    pub(super) fn cycles(&self, duration: Duration) -> u64 {
        self.machine().devices.clock.cycles(duration)
    }

    pub(super) fn say(&mut self, line: &str) {
        self.outside.say(line);
    }

    /// Makes something happen now. In the past, that starts a new future.
    pub(super) fn apply(&mut self, event: Event) {
        self.branch();
        if !matches!(event, Event::Input(_)) {
            self.setup.crash = None;
        }
        self.timeline.apply(event);
        self.waiting = Waiting::default();
    }

    /// In the past, gives up the future that had been reached.
    pub(super) fn branch(&mut self) {
        if self.timeline.in_the_past() {
            self.outside.reconcile(self.timeline.machine().dos.drive());
            self.timeline.abandon_future();
            self.setup.crash = None;
            self.retime_promises();
        }
    }

    pub(super) fn restart(&mut self) -> Outcome {
        let machine = self.outside.reboot().map_err(Trouble::Error)?;
        self.timeline.restart(&machine);
        self.diagnostics = Diagnostics::new(&machine, self.info);
        self.waiting = Waiting::default();
        self.interrupt_reported = None;
        self.setup.promised.clear();
        (self.setup.call, self.setup.crash) = (None, None);
        if self.mode == Mode::Prompt {
            self.show_place();
        }
        Ok(())
    }
}
