//! One run of one program, with all that the user has set up around it.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, BufWriter};
use std::path::Path;
use std::time::Duration;

use super::arguments::{Names, Operand};
use super::breakpoints::Breakpoints;
use super::commands::{self, drive::Promised, procedures::Call};
use super::diagnostics::Diagnostics;
use super::expression::{Fault, Scope};
use super::outside::Outside;
use super::patience::Waiting;
use super::report::TestResult;
use super::run::{Crash, Goal, Stop};
use super::script::{Origin, Script};
use crate::cpu::FarPtr;
use crate::display;
use crate::machine::{Event, Machine, Retention, Timeline};
use crate::services::Ending;
use crate::source::DebugInfo;

const SCRIPT_LIMIT: Duration = Duration::from_secs(60);

/// Why a command did not simply succeed.
pub enum Trouble {
    /// A bad argument, with its place in the line.
    Fault(Fault),
    /// The command could not be carried out.
    Error(String),
    /// An expectation did not hold.
    Failed(String),
    /// The program crashed or hung for good.
    Crashed(String),
    /// The command's time limit passed.
    GaveUp(String),
    /// The user broke in.
    Interrupted,
    /// The whole run is over, with this exit status.
    Leave(u8),
}

pub type Outcome = Result<(), Trouble>;

impl From<Fault> for Trouble {
    fn from(fault: Fault) -> Self {
        Self::Fault(fault)
    }
}

impl Trouble {
    pub const FAILED: u8 = 1;
    pub const TIME_LIMIT: u8 = 124;
    pub const CANNOT_GO_ON: u8 = 125;
    pub const INTERRUPTED: u8 = 130;

    pub(super) fn unwritable(path: &Path, error: &io::Error) -> Self {
        let name = display::printable(&path.to_string_lossy());
        Self::Error(format!("cannot write {name}: {error}; name a file in a folder you can write"))
    }

    pub(super) fn at(self, origin: &Origin) -> Self {
        match self {
            Self::Fault(fault) => Self::Error(origin.pointed(&fault)),
            Self::Error(text) => Self::Error(origin.located(&format!("error: {text}"))),
            Self::Failed(text) => Self::Failed(origin.located(&text)),
            Self::GaveUp(text) => Self::GaveUp(origin.located(&text)),
            other => other,
        }
    }

    pub(super) fn message(&self) -> Option<&str> {
        match self {
            Self::Fault(fault) => Some(&fault.message),
            Self::Error(text) | Self::Failed(text) | Self::Crashed(text) | Self::GaveUp(text) => {
                Some(text)
            }
            Self::Interrupted | Self::Leave(_) => None,
        }
    }

    fn status(&self) -> u8 {
        match self {
            Self::Failed(_) => Self::FAILED,
            Self::GaveUp(_) => Self::TIME_LIMIT,
            Self::Fault(_) | Self::Error(_) | Self::Crashed(_) => Self::CANNOT_GO_ON,
            Self::Interrupted => Self::INTERRUPTED,
            Self::Leave(status) => *status,
        }
    }
}

#[derive(Clone, Copy)]
pub struct Options {
    pub debug: bool,
    pub quiet: bool,
    pub colour: bool,
    pub timeout: Option<Duration>,
    pub retention: Retention,
}

/// What commands have set up. Every test starts with a copy.
#[derive(Clone, Default)]
pub(super) struct Setup {
    pub breakpoints: Breakpoints,
    pub variables: BTreeMap<String, i64>,
    pub displays: Vec<Operand>,
    pub limit: Option<Duration>,
    pub call: Option<Call>,
    pub promised: Promised,
    pub crash: Option<Crash>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Mode {
    Script,
    Test,
    Prompt,
}

/// Where `dump`, `disasm` and `list` go on when they are given no place.
#[derive(Default)]
pub(super) struct Paging {
    pub dump: Option<FarPtr>,
    pub disasm: Option<FarPtr>,
    pub list: Option<(crate::source::FileId, u32)>,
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
    pub(super) trace: Option<BufWriter<File>>,
    pub(super) full_screen: bool,
    /// When the handler was entered of the last INT that a breakpoint has stopped in front of.
    pub(super) interrupt_reported: Option<u64>,
    /// Emulated time run so far, over all tests and restarts.
    pub(super) elapsed: u64,
    pub(super) results: Vec<TestResult>,
    /// What a script's troubles so far make the exit status.
    pub(super) status: u8,
    /// The prompt's unfinished `repeat`.
    pending: Script,
    again: Option<String>,
}

impl<'a> Session<'a> {
    pub fn new(
        machine: Machine,
        info: &'a DebugInfo,
        options: Options,
        outside: &'a mut dyn Outside,
    ) -> Self {
        Self {
            outside,
            diagnostics: Diagnostics::new(&machine, info),
            timeline: Timeline::new(machine, options.retention),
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
            results: Vec::new(),
            status: 0,
            pending: Script::default(),
            again: None,
        }
    }

    pub fn machine(&self) -> &Machine {
        self.timeline.machine()
    }

    pub fn timeline(&mut self) -> &mut Timeline {
        &mut self.timeline
    }

    pub fn results(&self) -> &[TestResult] {
        &self.results
    }

    /// The exit status that scripts have earned so far.
    pub fn status(&self) -> u8 {
        self.status
    }

    /// Runs the program to its end, as any command runs, and gives the exit status.
    pub fn run_program(&mut self) -> u8 {
        let stop = self.run(&mut Goal::default());
        let outcome = match (stop, &self.machine().ending) {
            (Stop::Ended, Some(Ending::Exited(code) | Ending::Resident(code))) => return *code,
            (Stop::Ended, Some(Ending::Interrupted)) => Err(Trouble::Interrupted),
            (Stop::Waiting, _) => Err(Trouble::Crashed(self.starved())),
            (stop, _) => self.conclude(stop),
        };
        outcome.map_or_else(|trouble| self.complain(&trouble), |()| 0)
    }

    /// Runs a script. An error is the exit status of a run that cannot go on to a prompt.
    pub fn run_script(&mut self, script: &Script) -> Result<(), u8> {
        self.setup.limit = Some(SCRIPT_LIMIT);
        // The lines after a crash may want to look at it.
        let prepared = self.execute(&script.preamble, |session, trouble| match trouble {
            Trouble::Failed(_) | Trouble::Crashed(_) => {
                session.status = session.status.max(session.complain(&trouble));
                Ok(())
            }
            trouble => Err(trouble),
        });
        if let Err(trouble) = &prepared {
            self.complain(trouble);
        }
        match self.grade(&script.tests, prepared) {
            Ok(()) => Ok(()),
            Err(Trouble::Leave(status)) => Err(status.max(self.status)),
            Err(Trouble::Interrupted) if self.options.debug => Ok(()),
            Err(trouble) => {
                self.status = trouble.status();
                Ok(())
            }
        }
    }

    /// `by_hand` means that someone can break in, so commands need no time limit.
    pub fn open_prompt(&mut self, by_hand: bool) {
        self.mode = Mode::Prompt;
        self.setup.limit = (!by_hand).then_some(SCRIPT_LIMIT);
        self.show_place();
    }

    pub fn prompt(&self) -> &'static str {
        match self.pending.is_complete() {
            true => "(lab86) ",
            false => "   ...  ",
        }
    }

    /// What an empty line stands for.
    pub fn repeatable(&self) -> Option<String> {
        self.again.clone().filter(|_| self.pending.is_complete())
    }

    /// Runs a line typed at the prompt. An error is the exit status.
    pub fn run_line(&mut self, line: &str) -> Result<(), u8> {
        self.again = commands::repetition(line);
        let mut names = self.names();
        if !self.pending.is_complete() {
            names.checked = false;
        }
        if let Err(message) = self.pending.add(Origin::new(None, 0, line), &mut names) {
            self.outside.warn(&message);
        }
        if !self.pending.is_complete() {
            return Ok(());
        }
        let script = std::mem::take(&mut self.pending);
        match self.execute(&script.preamble, |_, trouble| Err(trouble)) {
            Ok(()) => {}
            Err(Trouble::Leave(status)) => return Err(status.max(self.status)),
            Err(trouble) => drop(self.complain(&trouble)),
        }
        Ok(())
    }

    pub(super) fn names(&self) -> Names<'a> {
        Names {
            info: self.info,
            variables: self.setup.variables.keys().cloned().collect(),
            checked: true,
        }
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

    fn complain(&mut self, trouble: &Trouble) -> u8 {
        if let Some(message) = trouble.message().filter(|text| !text.is_empty()) {
            self.outside.warn(message);
        }
        trouble.status()
    }

    /// The screen, and why a program that nobody can type to has been stopped.
    fn starved(&self) -> String {
        let rows = display::text_rows(&self.machine().picture()).unwrap_or_default();
        let screen: Vec<&str> = rows.iter().map(|row| row.trim_end()).collect();
        format!(
            "{}\nlab86: the program is waiting for input at {}, and none can come. Pipe input to \
             it, run it in a window or a terminal, or script it: -e wait -e 'key a' -e screen",
            screen.join("\n").trim_end(),
            self.where_is(self.machine().program_place()),
        )
    }
}
