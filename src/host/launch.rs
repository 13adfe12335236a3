//! From the command line to the exit status.

use std::fs::{self, File};
use std::io::{IsTerminal, Write, stdin, stdout};
use std::path::{Path, PathBuf};

use clap::CommandFactory;
use jiff::civil::{DateTime, date};
use jiff::{SignedDuration, ZonedDateTime};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::cli::{self, Cli, Step};
use super::frontend::{Frontend, open_drive};
use super::pipe::Pipe;
use super::program::{Program, unreadable};
use super::signals::Signals;
use super::stage::Stage;
use super::streams::{Streams, colour_wanted};
use super::{terminal, window};
use crate::debugger::{Options, Outside, Script, Session, Trouble, recording, report};
use crate::display::printable;
use crate::hardware::Clock;
use crate::machine::{Recipe, Retention};
use crate::services::StdinMode;
use crate::services::world::Stream;
use crate::source;

pub fn main() -> u8 {
    window::prepare();
    let usual_hook = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        terminal::restore();
        usual_hook(panic);
    }));
    if std::env::args_os().len() == 1 {
        stdout().write_all(cli::INTRODUCTION.as_bytes()).ok();
        return 0;
    }
    let cli = match Cli::read() {
        Ok(cli) => cli,
        Err(error) => {
            error.print().ok();
            return error.exit_code() as u8;
        }
    };
    dispatch(&cli).unwrap_or_else(|message| {
        Streams::new().line(
            Stream::Error,
            &format!("lab86: {}", printable_lines(&message)),
        );
        Trouble::CANNOT_GO_ON
    })
}

fn printable_lines(text: &str) -> String {
    text.lines().map(printable).collect::<Vec<_>>().join("\n")
}

fn dispatch(cli: &Cli) -> Result<u8, String> {
    let mut text = Vec::new();
    if let Some(path) = &cli.program {
        return launch(cli, path);
    } else if let Some(shell) = cli.completions {
        clap_complete::generate(shell, &mut Cli::command(), "lab86", &mut text);
    } else if let [game, folder] = &cli.starter[..] {
        let count = source::write_starter(&game.to_string_lossy(), folder)?.len();
        let readme = printable(&folder.join("README.md").to_string_lossy());
        text = format!("Wrote {count} files. Start with {readme}\n").into();
    }
    stdout().write_all(&text).ok();
    Ok(0)
}

fn launch(cli: &Cli, path: &Path) -> Result<u8, String> {
    let scripts = read_scripts(&cli.steps)?;
    check_destinations(cli)?;
    let program = match Program::find(path) {
        Ok(program) => program,
        Err(message) => {
            // A submission that does not assemble still gets a report, which says why.
            let failure = Some(printable_lines(&message));
            let (name, output) = ("The program loads".into(), String::new());
            write_reports(
                cli,
                &[report::TestResult {
                    name,
                    points: 0.0,
                    failure,
                    output,
                }],
            )?;
            return Err(message);
        }
    };
    if !cli.quiet && !program.warnings.is_empty() {
        Streams::new().line(Stream::Error, &printable_lines(&program.warnings));
    }
    if let Some(output) = &cli.output {
        save(output, &program.image)?;
        if !cli.debug && !cli.scripted() {
            return Ok(0);
        }
    }
    run(cli, program, &scripts)
}

fn run(cli: &Cli, mut program: Program, scripts: &[(String, String)]) -> Result<u8, String> {
    let pipe = standard_input(cli)?;
    let mut recipe = recipe(cli, folder_on_drive(cli) + &program.name, pipe.is_some());
    let headers = scripts
        .iter()
        .filter(|(_, text)| recording::apply_header(text, &mut recipe));
    let replaying = headers.count() > 0;
    let names = program.info.symbols().iter().filter(|_| cli.debug);
    let mut frontend = Frontend {
        cli,
        recipe: &recipe,
        image: &program.image,
        drive: open_drive(cli)?,
        stage: Stage::new(cli, &recipe.name),
        streams: Streams::new(),
        signals: Signals::catch(cli.debug),
        pipe: pipe.filter(|_| !replaying),
        symbols: names.map(|symbol| printable(&symbol.name)).collect(),
        prompt: None,
        full_screen: false,
        isolated: false,
    };
    let machine = frontend.boot()?;
    program
        .info
        .relocate(machine.dos.program().psp, machine.dos.program().is_com);
    let script = match Script::parse(scripts, &program.info) {
        Ok(script) if script.has_tests() && cli.record.is_some() => {
            return Err("--record cannot follow a sheet's tests; leave one of them out".into());
        }
        Ok(script) => script,
        Err(errors) => {
            frontend.warn(&errors);
            return Ok(Trouble::CANNOT_GO_ON);
        }
    };
    if cli.window {
        frontend.stage.open_window(&machine)?;
    } else if cli.terminal {
        frontend.stage.open_terminal()?;
    }

    let mut session = Session::new(machine, &program.info, options(cli), &mut frontend);
    let mut status = match cli.debug || cli.scripted() {
        true => session.run_commands(&script, stdin().is_terminal()),
        false => session.run_program(),
    };
    let (timeline, results) = session.finish();
    frontend.pause(timeline.machine());
    write_reports(cli, &results)?;
    if let Some(path) = &cli.record {
        let (hash, files) = (frontend.program_hash(), frontend.drive.files_read());
        save(
            path,
            recording::write(&recipe, hash, files, &timeline).as_bytes(),
        )?;
    }
    let ended = timeline.machine().ending.is_some() || status == Trouble::CANNOT_GO_ON;
    if ended && !cli.debug && !cli.scripted() {
        frontend
            .stage
            .linger(timeline.machine(), || frontend.signals.pending());
    }
    if frontend.streams.broken == Some(Trouble::CANNOT_GO_ON) {
        status = Trouble::CANNOT_GO_ON;
    }
    Ok(status)
}

/// The folders from drive C:'s root to the program, each with its slash. Empty if it is elsewhere.
fn folder_on_drive(cli: &Cli) -> String {
    let find = || {
        let program = cli.program.as_ref()?.canonicalize().ok()?;
        let folder = program
            .parent()?
            .strip_prefix(cli.dir.canonicalize().ok()?)
            .ok()?;
        folder
            .iter()
            .map(|name| Some(format!("{}/", name.to_str()?)))
            .collect::<Option<String>>()
    };
    find().unwrap_or_default()
}

fn options(cli: &Cli) -> Options {
    Options {
        debug: cli.debug,
        quiet: cli.quiet,
        colour: colour_wanted(),
        timeout: cli.timeout,
        recording: cli.record.is_some(),
        retention: match cli.debug || cli.scripted() {
            true => Retention::Whole,
            false => Retention::Recent,
        },
    }
}

fn recipe(cli: &Cli, name: String, redirected: bool) -> Recipe {
    let fixed = cli.seed.or((cli.headless || cli.scripted()).then_some(0));
    let seed = fixed.unwrap_or_else(rand::random);
    Recipe {
        name,
        arguments: cli.arguments.clone(),
        model: cli.cpu,
        clock: Clock { hz: cli.speed.hz },
        seed,
        start: start_time(seed, fixed.is_none()),
        stdin: match (redirected, cli.raw_stdin) {
            (false, _) => StdinMode::Keyboard,
            (true, false) => StdinMode::Text,
            (true, true) => StdinMode::Raw,
        },
        dos_version: cli.dos_version,
    }
}

/// A moment in 1998, or in the present second. Users keep seeds, so the mapping may never change.
fn start_time(seed: u64, present: bool) -> DateTime {
    const MILLISECONDS_A_YEAR: u64 = 365 * 24 * 3600 * 1000;
    let drawn = ChaCha8Rng::seed_from_u64(seed).next_u64();
    let (from, span) = match present {
        true => (ZonedDateTime::now().datetime(), 1000),
        false => (date(1998, 1, 1).at(0, 0, 0, 0), MILLISECONDS_A_YEAR),
    };
    let whole_second = from.date().at(from.hour(), from.minute(), from.second(), 0);
    whole_second.saturating_add(SignedDuration::from_millis((drawn % span) as i64))
}

/// None if the program's input is the keyboard.
fn standard_input(cli: &Cli) -> Result<Option<Pipe>, String> {
    if let Some(path) = &cli.stdin {
        if path.is_dir() {
            return Err(format!(
                "{} is a folder; --stdin needs a file",
                path.display()
            ));
        }
        return Ok(Some(Pipe::new(
            File::open(path).map_err(|error| unreadable(path, &error))?,
        )));
    }
    // A script that types would otherwise find the program at the end of its input already.
    let absent = cli.scripted() && stdin_is_device();
    Ok((!cli.debug && !absent && !stdin().is_terminal()).then(|| Pipe::new(stdin())))
}

#[cfg(unix)]
fn stdin_is_device() -> bool {
    use std::os::fd::AsFd;
    use std::os::unix::fs::FileTypeExt;
    let kind = stdin()
        .as_fd()
        .try_clone_to_owned()
        .and_then(|fd| File::from(fd).metadata());
    kind.is_ok_and(|kind| kind.file_type().is_char_device())
}

#[cfg(not(unix))]
fn stdin_is_device() -> bool {
    false
}

/// Each with the name that its errors carry.
fn read_scripts(steps: &[Step]) -> Result<Vec<(String, String)>, String> {
    let read = |step: &Step| match step {
        Step::Command(line) => Ok((Script::COMMAND_LINE.into(), line.clone())),
        Step::File(path) => Ok((path.display().to_string(), source::read_text(path)?)),
    };
    steps.iter().map(read).collect()
}

/// Finds out before a long run that its results cannot be saved, or would replace its input.
fn check_destinations(cli: &Cli) -> Result<(), String> {
    let scripts = cli.steps.iter().filter_map(|step| match step {
        Step::File(path) => Some(path),
        Step::Command(_) => None,
    });
    let inputs = scripts.chain(&cli.program).chain(&cli.stdin);
    let inputs: Vec<PathBuf> = inputs.filter_map(|path| path.canonicalize().ok()).collect();
    for path in cli.report.iter().chain(&cli.record).chain(&cli.output) {
        let name = path.display();
        let folder = Path::new(".").join(path.parent().unwrap_or(path));
        if path.canonicalize().is_ok_and(|path| inputs.contains(&path)) {
            return Err(format!(
                "{name} is this run's input, and would be lost; pick another name"
            ));
        } else if path.is_dir() || !folder.is_dir() {
            return Err(format!(
                "cannot write {name}; name a file in a folder that exists"
            ));
        }
    }
    Ok(())
}

fn write_reports(cli: &Cli, results: &[report::TestResult]) -> Result<(), String> {
    let suite = cli
        .program
        .as_deref()
        .and_then(Path::file_name)
        .unwrap_or_default();
    cli.report
        .iter()
        .try_for_each(|path| match cli::is_junit(path) {
            true => save(
                path,
                report::junit(&suite.to_string_lossy(), results).as_bytes(),
            ),
            false => save(path, report::gradescope(results).as_bytes()),
        })
}

fn save(path: &Path, bytes: &[u8]) -> Result<(), String> {
    fs::write(path, bytes).map_err(|error| crate::debugger::unwritable(path, &error))
}
