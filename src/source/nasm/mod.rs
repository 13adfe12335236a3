//! Assembles a source file with the installed NASM, and learns its symbols and lines.

mod advice;
pub(super) mod listing;
pub(super) mod map;
mod run;
mod syntax;
pub(super) mod workspace;

use std::path::Path;

use self::workspace::{Source, Workspace};
use super::DebugInfo;
use super::layout::{Layout, Line, Meaning};
use crate::cpu::FarPtr;

const COM_START: i64 = 0x100;
/// Labels that NASM makes up inside macros.
const MACRO_LOCAL: &str = "..@";

pub struct Built {
    pub image: Vec<u8>,
    pub info: DebugInfo,
    /// NASM's warnings and our notes on them, each ending in a line feed.
    pub warnings: String,
}

pub fn assemble(path: &Path) -> Result<Built, String> {
    let assembly = Assembly::of(path)?;
    let texts = assembly.sources.into_iter().map(|source| source.text);
    Ok(Built {
        image: assembly.image,
        info: DebugInfo::new(assembly.layout, texts),
        warnings: assembly.warnings,
    })
}

pub(super) struct Assembly {
    pub image: Vec<u8>,
    pub layout: Layout,
    pub warnings: String,
    sources: Vec<Source>,
}

impl Assembly {
    pub fn of(path: &Path) -> Result<Self, String> {
        let workspace = Workspace::new(path)?;
        advice::refuse_linux(&workspace.sources)?;
        let output = run::run(&workspace)?;
        let messages = advice::annotate(&output.messages, &workspace.sources);
        let Some(image) = output.image else {
            return Err(advice::explain_failure(&messages, &workspace.sources));
        };
        if image.is_empty() {
            let name = path.display();
            return Err(format!("{messages}{name} holds no instructions or data"));
        }
        let layout = lay_out(&image, &output.map, &output.listing, &workspace.sources);
        Ok(Self {
            image,
            warnings: messages + &advice::warnings(&layout, &workspace.sources),
            layout,
            sources: workspace.sources,
        })
    }
}

/// Places everything where DOS will load it, whatever ORG the source gave.
pub(super) fn lay_out(image: &[u8], map: &str, listing: &str, sources: &[Source]) -> Layout {
    let map = map::parse(map);
    let listing = listing::parse(listing, sources);
    let first_byte = match *image {
        [b'M', b'Z', _, _, _, _, _, _, low, high, ..] => {
            -16 * i64::from(u16::from_le_bytes([low, high]))
        }
        _ => COM_START,
    };
    let place = |real: u32| u16::try_from(i64::from(real) - i64::from(map.origin) + first_byte);

    let mut layout = Layout {
        origin: u16::try_from(map.assumed_origin()).ok(),
        files: sources.iter().map(|source| source.shown.clone()).collect(),
        ..Layout::default()
    };
    for section in &map.sections {
        let address = |offset| place(section.start.saturating_add(offset)).map(u32::from);
        let entries = listing.sections.get(&section.name).map_or(&[][..], |e| e);
        let starts = entries.iter().map(|entry| entry.offset);
        for (entry, end) in entries.iter().zip(starts.skip(1).chain([section.length])) {
            if let Ok(start) = address(entry.offset)
                && end > entry.offset
            {
                layout.lines.push(Line {
                    file: entry.file,
                    number: entry.number,
                    range: start..address(end).unwrap_or(0x1_0000),
                    kind: entry.kind,
                    item_size: entry.item_size,
                });
            }
        }
    }
    layout.lines.sort_by_key(|line| line.range.start);
    layout.end = layout.lines.last().map_or(0, |line| line.range.end);

    for (name, real) in map.labels {
        if let Ok(offset) = place(real) {
            let meaning = match listing.equates.contains(&name) {
                true => Meaning::Alias(FarPtr::new(0, offset)),
                false => Meaning::Label(FarPtr::new(0, offset)),
            };
            layout.names.push((name, meaning));
        }
    }
    for (name, value) in map.constants {
        layout.names.push((name, Meaning::Constant(value)));
    }
    layout
        .names
        .retain(|(name, _)| !name.starts_with(MACRO_LOCAL));
    layout
}
