//! Symbols from the .MAP file that Microsoft's LINK or Borland's TLINK leaves beside a program.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::layout::{Layout, Meaning};
use super::{DebugInfo, read_text};
use crate::cpu::FarPtr;

pub fn linker_map(program: &Path) -> Option<DebugInfo> {
    let layout = parse(&read_text(&find_beside(program)?).ok()?);
    (!layout.names.is_empty()).then(|| DebugInfo::new(layout, []))
}

/// DOS tools write names in either letter case.
fn find_beside(program: &Path) -> Option<PathBuf> {
    let map = std::path::absolute(program).ok()?.with_extension("map");
    let name = map.file_name()?;
    let entries = map.parent()?.read_dir().ok()?.flatten();
    let alike = entries.filter(|entry| entry.file_name().eq_ignore_ascii_case(name));
    let paths = alike.map(|entry| entry.path());
    paths.filter(|path| path.is_file()).max()
}

pub(super) fn parse(text: &str) -> Layout {
    let mut layout = Layout::default();
    let mut in_publics = false;
    // Each public is listed twice: by name and by value.
    let mut seen = HashSet::new();
    for row in text.lines() {
        match *row.split_whitespace().collect::<Vec<_>>() {
            ["Address", "Publics", ..] => in_publics = true,
            [address, ref remarks @ .., name] if in_publics => {
                if let Some(at) = far_address(address)
                    && seen.insert(name)
                {
                    let meaning = match remarks {
                        ["Abs"] if at.segment == 0 => Meaning::Constant(at.offset.into()),
                        ["Abs"] => Meaning::Constant(at.linear().into()),
                        _ => Meaning::Label(at),
                    };
                    layout.names.push((name.to_owned(), meaning));
                }
            }
            [start, _stop, length, ..] => {
                if let (Some(start), Some(length)) = (hex(start), hex(length)) {
                    layout.end = layout.end.max(start.saturating_add(length));
                }
            }
            _ => {}
        }
    }
    layout
}

fn far_address(text: &str) -> Option<FarPtr> {
    let (segment, offset) = text.split_once(':')?;
    let word = |digits| u16::from_str_radix(digits, 16).ok();
    Some(FarPtr::new(word(segment)?, word(offset)?))
}

fn hex(text: &str) -> Option<u32> {
    u32::from_str_radix(text.strip_suffix('H')?, 16).ok()
}
