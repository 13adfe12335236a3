//! The battery-backed calendar and its RAM, at ports 70h and 71h.

use std::time::Duration;

use jiff::civil::{DateTime, date};

const STATUS_A: usize = 0x0A;
const STATUS_B: usize = 0x0B;
const BINARY: u8 = 0x04;
/// The registers for century, year, month, day, hour, minute and second.
const CALENDAR: [usize; 7] = [0x32, 9, 8, 7, 4, 2, 0];
const WEEKDAY: usize = 6;

/// Every `uptime` is the emulated time since the machine started.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Cmos {
    set_to: DateTime,
    set_at: Duration,
    index: usize,
    ram: [u8; 128],
}

impl Cmos {
    pub(super) fn new() -> Self {
        let mut ram = [0; 128];
        // 24-hour time, a good battery, and 640 KiB of memory.
        ram[STATUS_A..][..4].copy_from_slice(&[0x26, 0x02, 0x00, 0x80]);
        ram[0x15..][..2].copy_from_slice(&640u16.to_le_bytes());
        Self {
            set_to: date(1980, 1, 1).into(),
            set_at: Duration::ZERO,
            index: 0,
            ram,
        }
    }

    pub fn time(&self, uptime: Duration) -> DateTime {
        self.set_to
            .saturating_add(uptime.saturating_sub(self.set_at))
    }

    pub fn set_time(&mut self, time: DateTime, uptime: Duration) {
        (self.set_to, self.set_at) = (time, uptime);
    }

    /// Century, year, month, day, hour, minute and second.
    pub fn fields(&self, uptime: Duration) -> [u8; 7] {
        let time = self.time(uptime);
        let (century, year) = ((time.year() / 100) as i8, (time.year() % 100) as i8);
        [
            century,
            year,
            time.month(),
            time.day(),
            time.hour(),
            time.minute(),
            time.second(),
        ]
        .map(|field| field as u8)
    }

    /// A date or time that does not exist is ignored.
    pub fn set_fields(&mut self, fields: [u8; 7], uptime: Duration) {
        let year = i16::from(fields[0]) * 100 + i16::from(fields[1]);
        let [_, _, month, day, hour, minute, second] = fields.map(|field| field as i8);
        if let Ok(time) = DateTime::new(year, month, day, hour, minute, second, 0) {
            self.set_time(time, uptime);
        }
    }

    pub(super) fn select(&mut self, value: u8) {
        self.index = usize::from(value & 0x7F);
    }

    fn selected_field(&self) -> Option<usize> {
        CALENDAR.iter().position(|&index| index == self.index)
    }

    fn binary(&self) -> bool {
        self.ram[STATUS_B] & BINARY != 0
    }

    pub(super) fn read(&self, uptime: Duration) -> u8 {
        match (self.selected_field(), self.index) {
            (Some(field), _) if self.binary() => self.fields(uptime)[field],
            (Some(field), _) => to_bcd(self.fields(uptime)[field]),
            (None, WEEKDAY) => self.time(uptime).weekday().to_sunday_one_offset() as u8,
            (None, STATUS_A) => {
                // Programs wait for this update-in-progress bit to find the start of a second.
                let updating = self.time(uptime).millisecond() >= 998;
                self.ram[STATUS_A] & 0x7F | u8::from(updating) << 7
            }
            (None, index) => self.ram[index],
        }
    }

    pub(super) fn write(&mut self, value: u8, uptime: Duration) {
        let Some(field) = self.selected_field() else {
            return self.ram[self.index] = value;
        };
        let mut fields = self.fields(uptime);
        fields[field] = if self.binary() {
            value
        } else {
            from_bcd(value)
        };
        self.set_fields(fields, uptime);
    }
}

pub fn to_bcd(value: u8) -> u8 {
    value / 10 % 10 * 16 + value % 10
}

pub fn from_bcd(value: u8) -> u8 {
    value / 16 * 10 + value % 16
}
