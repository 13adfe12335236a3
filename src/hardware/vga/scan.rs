//! From registers and video memory to a picture.

use std::array;

use super::{
    BLINK, COLOUR_SELECT, CURSOR_ADDRESS, CURSOR_END, CURSOR_START, GRAPHICS, LAST_CELL_LINE,
    LAST_COLUMN, LAST_LINE, MODE_CONTROL, MONOCHROME, Mode, OVERFLOW, ROW_OFFSET,
    SMALL_COLOUR_PAGES, START_ADDRESS, Vga,
};
use crate::cpu::Ram;
use crate::hardware::picture::pointer_extent;
use crate::hardware::{Cell, Picture, PixelPicture, Rgb, TextCursor, TextPicture};

pub const WIDTH: u16 = 320;
pub const HEIGHT: u16 = 200;
const TEXT_CELLS: usize = 0x4000;
/// The most that a monitor can show, whatever the registers say.
const MOST_COLUMNS: u16 = 132;
const MOST_LINES: u16 = 480;
const MOST_ROWS: u16 = 100;

impl Vga {
    fn control(&self, bit: u8) -> bool {
        self.attribute.values[MODE_CONTROL] & bit != 0
    }

    pub fn shows_pixels(&self) -> bool {
        self.control(GRAPHICS)
    }

    pub fn cell_height(&self) -> u8 {
        (self.crtc.values[LAST_CELL_LINE] & 0x1F) + 1
    }

    /// Columns and rows of character cells.
    pub fn grid(&self) -> (u16, u16) {
        if self.shows_pixels() {
            return (WIDTH / 8, HEIGHT / 8);
        }
        let crtc = |index: usize| u16::from(self.crtc.values[index]);
        let last_line = crtc(LAST_LINE) | (crtc(OVERFLOW) & 2) << 7 | (crtc(OVERFLOW) & 0x40) << 3;
        let doubled = crtc(LAST_CELL_LINE) >> 7;
        let rows = ((last_line + 1).min(MOST_LINES) >> doubled) / u16::from(self.cell_height());
        (
            (crtc(LAST_COLUMN) + 1).min(MOST_COLUMNS),
            rows.clamp(1, MOST_ROWS),
        )
    }

    pub fn pointer_extent(&self) -> (u16, u16) {
        pointer_extent(self.grid().1)
    }

    pub(in crate::hardware) fn picture(&self, ram: &Ram) -> Picture {
        if self.shows_pixels() {
            Picture::Pixels(self.pixels(&ram[usize::from(Mode::Pixels.segment()) << 4..]))
        } else {
            let mode = if self.crtc_port() == 0x3B4 {
                Mode::Monochrome
            } else {
                Mode::Text80
            };
            Picture::Text(self.text(&ram[usize::from(mode.segment()) << 4..]))
        }
    }

    fn address(&self, register: usize) -> usize {
        u16::from_be_bytes([self.crtc.values[register], self.crtc.values[register + 1]]).into()
    }

    /// The address of each of `count` rows, in the CRT controller's units.
    fn row_addresses(&self, count: u16) -> impl Iterator<Item = usize> {
        let (start, stride) = (self.address(START_ADDRESS), self.crtc.values[ROW_OFFSET]);
        (0..usize::from(count)).map(move |row| start + row * usize::from(stride) * 2)
    }

    fn pixels(&self, memory: &[u8]) -> PixelPicture {
        let mut pixels = Vec::with_capacity(usize::from(WIDTH * HEIGHT));
        for row in self.row_addresses(HEIGHT) {
            pixels.extend((0..usize::from(WIDTH)).map(|x| memory[(row * 4 + x) & 0xFFFF]));
        }
        let colours = Box::new(array::from_fn(|index| self.dac.colour(index as u8)));
        PixelPicture {
            width: WIDTH,
            height: HEIGHT,
            pixels,
            colours,
        }
    }

    fn text(&self, memory: &[u8]) -> TextPicture {
        let (columns, rows) = self.grid();
        let mut cells = Vec::with_capacity(usize::from(columns * rows));
        for row in self.row_addresses(rows) {
            cells.extend((row..row + usize::from(columns)).map(|address| {
                let at = address % TEXT_CELLS * 2;
                Cell {
                    character: memory[at],
                    attribute: memory[at + 1],
                }
            }));
        }
        TextPicture {
            columns,
            rows,
            cell_height: self.cell_height(),
            cells,
            font: self.font.clone(),
            colours: array::from_fn(|index| self.text_colour(index)),
            blink: self.control(BLINK),
            monochrome: self.control(MONOCHROME),
            cursor: self.cursor(columns, rows),
        }
    }

    fn text_colour(&self, index: usize) -> Rgb {
        let (entry, select) = (
            self.attribute.values[index],
            self.attribute.values[COLOUR_SELECT],
        );
        let from_palette = if self.control(SMALL_COLOUR_PAGES) {
            0x0F
        } else {
            0x3F
        };
        self.dac
            .colour(entry & from_palette | select << 4 & !from_palette)
    }

    fn cursor(&self, columns: u16, rows: u16) -> Option<TextCursor> {
        // Bit 5 of the start hides the cursor, which is to start it below any cell.
        let first_line = self.crtc.values[CURSOR_START] & 0x3F;
        let last_line = (self.crtc.values[CURSOR_END] & 0x1F).min(self.cell_height() - 1);
        let address = self.address(CURSOR_ADDRESS);
        let cursor = (0..)
            .zip(self.row_addresses(rows))
            .find_map(|(row, start)| {
                let column = address.checked_sub(start)? as u16;
                (column < columns).then_some(TextCursor {
                    column,
                    row,
                    first_line,
                    last_line,
                })
            });
        cursor.filter(|_| first_line <= last_line)
    }
}
