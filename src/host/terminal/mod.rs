//! The screen, the keyboard and the mouse in the user's terminal.

mod input;
mod paint;
mod tty;

use std::io;
use std::time::Instant;

use self::paint::{Frame, Palette};
use self::tty::Tty;
pub use self::tty::restore;
use super::view::{View, ViewEvent};
use crate::display::Blink;
use crate::hardware::Picture;

/// The whole screen, drawn on the terminal's alternate screen.
pub struct Terminal {
    tty: Tty,
    palette: Palette,
    opened: Instant,
    frame: Frame,
    /// What `frame` was made from.
    shown: Option<(Picture, Blink, (u16, u16))>,
}

impl Terminal {
    /// Whether `open` will work, without drawing anything yet.
    pub fn check() -> io::Result<()> {
        if std::env::var_os("TERM").is_some_and(|name| name == "dumb") {
            return Err(io::Error::other("it cannot move its cursor (TERM=dumb)"));
        }
        Tty::open().map(drop)
    }

    pub fn open() -> io::Result<Terminal> {
        let mut tty = Tty::open()?;
        tty.take_screen()?;
        let (palette, opened) = (Palette::detect(), Instant::now());
        Ok(Terminal {
            tty,
            palette,
            opened,
            frame: Frame::default(),
            shown: None,
        })
    }
}

impl View for Terminal {
    fn show(&mut self, picture: &Picture) {
        // The terminal blinks its own cursor.
        let blink = Blink {
            cursor: true,
            ..Blink::of(picture, self.opened.elapsed())
        };
        let size = self.tty.size();
        match &self.shown {
            Some(shown) if (&shown.0, shown.1, shown.2) == (picture, blink, size) => return,
            Some(shown) if shown.2 == size => {}
            // Resizing scrambles what was drawn.
            _ => self.frame = Frame::default(),
        }
        let frame = Frame::new(picture, blink, size);
        self.tty
            .draw(&frame.changes_from(&self.frame, self.palette));
        self.frame = frame;
        self.shown = Some((picture.clone(), blink, size));
    }

    fn poll(&mut self, events: &mut Vec<ViewEvent>) {
        let picture = self.shown.as_ref().map(|shown| &shown.0);
        input::poll(
            &mut self.tty,
            picture.filter(|_| self.frame.is_picture()),
            events,
        );
    }
}

/// Only the keyboard, for a console program whose output goes to the terminal as ordinary text.
pub struct Keys(Tty);

impl Keys {
    pub fn open() -> io::Result<Keys> {
        Tty::open().map(Keys)
    }
}

impl View for Keys {
    fn show(&mut self, _: &Picture) {}

    fn poll(&mut self, events: &mut Vec<ViewEvent>) {
        input::poll(&mut self.0, None, events);
    }
}

/// The screen in colour as ordinary lines, each ending in a newline.
pub fn print_picture(picture: &Picture) -> String {
    Frame::new(picture, Blink::LIT, (u16::MAX, u16::MAX)).lines(Palette::detect())
}
