//! What a window and a terminal have in common.

use crate::hardware::{Input, Picture};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ViewEvent {
    Input(Input),
    /// The window was closed, or the terminal hung up.
    Closed,
    /// Ctrl-C in a terminal that does not make it a signal.
    Interrupt,
}

/// A place where the user sees the screen and gives input.
///
/// Both methods are called about 60 times a second on the main thread. Neither sleeps, and both
/// are cheap when nothing has changed.
pub trait View {
    fn show(&mut self, picture: &Picture);

    /// Appends what the user has done since the last call, in order.
    fn poll(&mut self, events: &mut Vec<ViewEvent>);
}
