//! The BIOS. Its stubs are in `asm/firmware/bios.asm`.

mod data;
mod key_buffer;
mod key_codes;
mod keyboard;
mod rom;
mod scan_code;
mod system;
#[cfg(test)]
mod tests;
mod time;
mod video;

use jiff::civil::DateTime;

use super::mouse::Mouse;
use super::{Flow, Guest, firmware};
use crate::cpu::FarPtr;
use crate::hardware::{Devices, Input, Picture};
pub use key_buffer::{flush_keys, has_unread_key, peek_key, take_key};
use system::Timer;
pub use time::{date_time, set_date_time};
use video::Effect;
pub use video::teletype;

/// A colour screen of 80 columns and a mouse; no diskette, port or coprocessor.
const EQUIPMENT: u16 = 0x0024;
const MEMORY_KIB: u16 = 640;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Bios {
    mouse: Mouse,
    timer: Timer,
    drew: bool,
}

impl Bios {
    pub fn boot(guest: &mut Guest, start: DateTime) -> Self {
        firmware::install_vectors(guest.memory);
        rom::fill(guest.memory);
        guest.memory.write16(data::EQUIPMENT, EQUIPMENT);
        guest.memory.write16(data::MEMORY_KIB, MEMORY_KIB);
        key_buffer::boot(guest.memory);
        scan_code::boot(guest.memory);
        video::boot(guest);
        set_date_time(guest, start);
        Self {
            mouse: Mouse::new(&guest.devices.vga),
            timer: Timer::default(),
            drew: false,
        }
    }

    /// A trap has the number of the interrupt that it serves, where there is one.
    pub fn trap(&mut self, guest: &mut Guest, id: u8) -> Flow {
        match id {
            0x08 => time::tick(guest.memory),
            0x09 => return scan_code::receive(guest),
            0x10 => self.video(guest),
            0x13 | 0x14 | 0x17 => system::missing_device(guest, id),
            0x15 => return system::call(guest, &mut self.timer),
            0x16 => return keyboard::call(guest),
            0x19 => return system::restart(),
            0x1A => time::call(guest),
            0x33 => self.mouse.call(guest),
            0x70 => self.timer.check(guest),
            0x71 => return self.timer.keep_waiting(guest),
            0x74 => return self.mouse.deliver(guest),
            _ => return system::stray_interrupt(guest),
        }
        Flow::Next
    }

    fn video(&mut self, guest: &mut Guest) {
        let effect = video::call(guest);
        self.drew |= effect != Effect::None;
        match effect {
            Effect::NewMode => self.mouse.follow_mode(&guest.devices.vga),
            Effect::NewRows => self.mouse.follow_rows(&guest.devices.vga),
            Effect::None | Effect::Drew => {}
        }
    }

    pub fn accept(&mut self, devices: &mut Devices, now: u64, input: Input) {
        match input {
            Input::Key { code, down } => devices.keyboard.key(code, down),
            Input::Character(character) => devices.keyboard.character(character),
            Input::MouseMove { x, y } => self.mouse.move_to(devices, [x, y]),
            Input::MouseButton { button, down } => self.mouse.button(devices, button, down),
        }
        devices.advance(now);
    }

    pub fn draw_pointer(&self, picture: &mut Picture) {
        self.mouse.draw(picture);
    }

    /// Whether the program has used the screen as more than a teletype, or has taken the mouse.
    pub fn full_screen(&self) -> bool {
        self.drew || self.mouse.in_use()
    }

    pub fn mouse_callback(&self) -> Option<FarPtr> {
        self.mouse.callback()
    }
}
