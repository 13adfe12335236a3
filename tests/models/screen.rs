//! A text screen as characters and attributes.

use std::ops::Range;

use crate::common::shared;

const COLUMNS: usize = 80;

#[derive(Clone)]
pub struct Screen {
    rows: Vec<Vec<(char, u8)>>,
}

impl Screen {
    pub fn filled(rows: usize, character: char, attribute: u8) -> Self {
        let rows = vec![vec![(character, attribute); COLUMNS]; rows];
        Self { rows }
    }

    /// From the lines that `screen` and `screen attr` print.
    pub fn parse(text: &[String], attributes: &[String]) -> Self {
        let row = |(text, attributes): (&String, &String)| {
            let attribute = |at| u8::from_str_radix(&attributes[at..at + 2], 16).unwrap();
            let characters = text.chars().chain(std::iter::repeat(' '));
            let attributes = (0..attributes.len()).step_by(2).map(attribute);
            characters.zip(attributes).collect()
        };
        let rows = text.iter().zip(attributes).map(row).collect();
        Self { rows }
    }

    /// A screen recorded from the course's own program.
    pub fn reference(name: &str) -> Self {
        let folder = shared("games/screens");
        let [text, attributes] = ["txt", "attr"].map(|ending| {
            let file = std::fs::read_to_string(folder.join(name).with_extension(ending));
            file.unwrap().lines().map(String::from).collect::<Vec<_>>()
        });
        Self::parse(&text, &attributes)
    }

    pub fn put(&mut self, row: usize, column: usize, attribute: u8, text: &str) {
        for (offset, character) in text.chars().enumerate() {
            self.rows[row][column + offset] = (character, attribute);
        }
    }

    pub fn cell(&self, row: usize, column: usize) -> (char, u8) {
        self.rows[row][column]
    }

    pub fn row(&self, row: usize) -> String {
        self.rows[row].iter().map(|cell| cell.0).collect()
    }

    /// Black on black counts as blank, whatever the character.
    pub fn matches(&self, wanted: &Self, rows: Range<usize>) -> Result<(), String> {
        for row in rows {
            for column in 0..COLUMNS {
                let (found, expected) = (self.cell(row, column), wanted.cell(row, column));
                if found != expected && (found.1, expected.1) != (0, 0) {
                    return Err(format!(
                        "row {row}, column {column} is {found:02X?}, not {expected:02X?}\n\
                         found:  {}\nwanted: {}",
                        self.row(row),
                        wanted.row(row)
                    ));
                }
            }
        }
        Ok(())
    }
}
