//! The two games as their descriptions give them, for checking the real ones move by move.

pub mod fifteen;
pub mod hanoi;
mod screen;
mod transcript;

pub use screen::Screen;
pub use transcript::{MARK, Transcript};

use crate::common::Lab;

/// A column and a row.
pub type Spot = (usize, usize);

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Action {
    Click(Spot),
    RightClick(Spot),
    Drag(Spot, Spot),
    Key(&'static str),
}

impl Action {
    fn command(self) -> String {
        match self {
            Self::Click((column, row)) => format!("click {column} {row}"),
            Self::RightClick((column, row)) => format!("click {column} {row} right"),
            Self::Drag(from, to) => format!("drag {} {} {} {}", from.0, from.1, to.0, to.1),
            Self::Key(name) => format!("key {name}"),
        }
    }
}

pub trait Game: Sized {
    const PROGRAM: &str;
    const ROWS: usize;
    /// Commands that run before the game starts.
    const PREPARE: &str;
    /// Commands that print the game's variables, for `read` and `check`.
    const VARIABLES: &str;

    /// The game that has these variables and is waiting for a command.
    fn read(transcript: &mut Transcript) -> Self;
    /// Commands that perform the action, wait, and print what `follow` needs.
    fn commands(action: Action) -> String;
    /// Does what the rules say, taking only the outcome of chance from the transcript.
    fn follow(&mut self, action: Action, transcript: &mut Transcript);
    fn same_variables(&self, other: &Self) -> Result<(), String>;
    fn screen(&self) -> Screen;
}

/// Plays the built-in game, checks its variables and its whole screen after every action, and
/// shows each checked state to `watch`. `setup` runs before the game starts.
pub fn play_watching<G: Game>(setup: &str, actions: &[Action], mut watch: impl FnMut(&G)) -> G {
    let look = format!("{}\nscreen\nscreen attr\n", G::VARIABLES);
    let mut script = format!("{}\n{setup}\nwait\n{look}", G::PREPARE);
    for &action in actions {
        script += &format!("{}\n{look}", G::commands(action));
    }

    let mut transcript = Transcript::of(&[G::PROGRAM], &script);
    let mut game = G::read(&mut transcript);
    if let Err(difference) = transcript
        .screen(G::ROWS)
        .matches(&game.screen(), 0..G::ROWS)
    {
        panic!("at the start: {difference}");
    }
    for (number, &action) in actions.iter().enumerate() {
        game.follow(action, &mut transcript);
        let verdict = game
            .same_variables(&G::read(&mut transcript))
            .and_then(|()| {
                transcript
                    .screen(G::ROWS)
                    .matches(&game.screen(), 0..G::ROWS)
            });
        if let Err(difference) = verdict {
            let recent = &actions[number.saturating_sub(4)..=number];
            panic!("after action {number}, the last of {recent:?}: {difference}");
        }
        watch(&game);
    }
    transcript.finish();
    game
}

pub fn play<G: Game>(setup: &str, actions: &[Action]) -> G {
    play_watching(setup, actions, |_| {})
}

/// Runs a script whose `expect` lines are the assertions.
pub fn check(program: &str, script: &str) {
    Lab::new().script(program, script).succeeds();
}
