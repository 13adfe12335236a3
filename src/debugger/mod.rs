//! The command language, and the session that runs a machine under it.

mod arguments;
mod authorship;
mod breakpoints;
mod changes;
mod commands;
mod conduct;
mod describe;
mod diagnostics;
mod expression;
mod grading;
mod outside;
mod past;
mod patience;
pub mod recording;
pub mod report;
mod run;
mod script;
mod session;
mod show;
mod stepping;
mod stops;
mod trace;
mod trouble;
mod units;

pub use commands::command_names;
pub use outside::{Attention, Outside, Situation, Typed};
pub use script::Script;
pub use session::{Options, Session};
pub use trouble::{Trouble, unwritable};
pub use units::parse_duration;
