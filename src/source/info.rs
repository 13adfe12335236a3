//! Looking up symbols and source lines.

use std::collections::HashMap;
use std::path::Path;

use super::layout::{FileId, Layout, Line, LineKind, Meaning};
use crate::cpu::FarPtr;

const PSP_PARAGRAPHS: u16 = 0x10;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Symbol {
    /// A local label is named `Procedure.local`.
    pub name: String,
    pub value: SymbolValue,
    /// Bytes in each item, if it labels data.
    pub size: Option<u8>,
    /// Bytes up to the next label, not counting this one's local labels.
    pub length: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SymbolValue {
    Address(FarPtr),
    Constant(i64),
}

impl Symbol {
    pub fn address(&self) -> Option<FarPtr> {
        match self.value {
            SymbolValue::Address(at) => Some(at),
            SymbolValue::Constant(_) => None,
        }
    }

    fn is_local(&self) -> bool {
        self.name.contains('.')
    }
}

#[derive(Clone, Debug)]
struct SourceFile {
    name: String,
    lines: Vec<String>,
}

/// A symbol that starts a stretch of the program.
#[derive(Clone, Copy, Debug)]
struct Label {
    /// Counted from `DebugInfo::segment`.
    start: u32,
    symbol: usize,
}

#[derive(Clone, Debug, Default)]
pub struct DebugInfo {
    origin: Option<u16>,
    segment: u16,
    files: Vec<SourceFile>,
    lines: Vec<Line>,
    symbols: Vec<Symbol>,
    by_name: HashMap<String, usize>,
    by_lower_case_name: HashMap<String, usize>,
    /// By address; where several share one, the last declared comes last.
    labels: Vec<Label>,
    procedures: Vec<Label>,
}

impl DebugInfo {
    /// `texts` go with `layout.files`.
    pub(super) fn new(layout: Layout, texts: impl IntoIterator<Item = String>) -> Self {
        let files = layout.files.into_iter().zip(texts);
        let mut info = Self {
            origin: layout.origin,
            files: Vec::from_iter(files.map(|(name, text)| SourceFile {
                name,
                lines: text.lines().map(str::to_owned).collect(),
            })),
            lines: layout.lines,
            ..Self::default()
        };
        for (name, meaning) in layout.names {
            info.add_symbol(name, meaning);
        }
        info.labels.sort_by_key(|label| label.start);
        info.procedures = info.labels.clone();
        info.procedures
            .retain(|label| !info.symbols[label.symbol].is_local());
        for label in &info.labels {
            let symbol = &mut info.symbols[label.symbol];
            let peers = match symbol.is_local() {
                true => &info.labels,
                false => &info.procedures,
            };
            let next = peers.get(peers.partition_point(|peer| peer.start <= label.start));
            let end = next.map_or(layout.end, |next| next.start);
            symbol.length = end.saturating_sub(label.start);
        }
        info
    }

    fn add_symbol(&mut self, name: String, meaning: Meaning) {
        let index = self.symbols.len();
        let (value, size) = match meaning {
            Meaning::Constant(value) => (SymbolValue::Constant(value), None),
            Meaning::Label(at) | Meaning::Alias(at) => {
                let data = self.line_at(at.linear());
                let data = data.filter(|line| line.kind != LineKind::Code);
                (SymbolValue::Address(at), data.map(|line| line.item_size))
            }
        };
        if let Meaning::Label(at) = meaning {
            self.labels.push(Label {
                start: at.linear(),
                symbol: index,
            });
        }
        self.by_name.entry(name.clone()).or_insert(index);
        let lower_case = name.to_lowercase();
        self.by_lower_case_name.entry(lower_case).or_insert(index);
        self.symbols.push(Symbol {
            name,
            value,
            size,
            length: 0,
        });
    }

    /// Moves every address to where DOS loaded the program.
    pub fn relocate(&mut self, psp: u16, is_com: bool) {
        let segment = psp.wrapping_add(if is_com { 0 } else { PSP_PARAGRAPHS });
        let (old_base, shift) = (self.base(), segment.wrapping_sub(self.segment));
        self.segment = segment;
        let base = self.base();
        for Line { range, .. } in &mut self.lines {
            *range = range.start - old_base + base..range.end - old_base + base;
        }
        for symbol in &mut self.symbols {
            if let SymbolValue::Address(at) = &mut symbol.value {
                at.segment = at.segment.wrapping_add(shift);
            }
        }
    }

    fn base(&self) -> u32 {
        u32::from(self.segment) << 4
    }

    /// The offset that the source expects its first byte to have.
    pub fn origin(&self) -> Option<u16> {
        self.origin
    }

    pub fn symbols(&self) -> &[Symbol] {
        &self.symbols
    }

    /// The symbol of exactly this name, or else of this name in any letter case.
    pub fn symbol(&self, name: &str) -> Option<&Symbol> {
        let exact = self.by_name.get(name);
        let index = exact.or_else(|| self.by_lower_case_name.get(&name.to_lowercase()))?;
        Some(&self.symbols[*index])
    }

    /// The nearest label at or before an address in the program, and the distance from it.
    pub fn symbol_at(&self, linear: u32) -> Option<(&Symbol, u32)> {
        let nearest = self.nearest(&self.labels, linear)?;
        let procedure = self.nearest(&self.procedures, linear);
        let equally_near = procedure.filter(|procedure| procedure.1 == nearest.1);
        Some(equally_near.unwrap_or(nearest))
    }

    pub fn procedure_at(&self, linear: u32) -> Option<&Symbol> {
        Some(self.nearest(&self.procedures, linear)?.0)
    }

    fn nearest(&self, labels: &[Label], linear: u32) -> Option<(&Symbol, u32)> {
        let address = linear.checked_sub(self.base())?;
        let label = labels[..labels.partition_point(|label| label.start <= address)].last()?;
        let (symbol, distance) = (&self.symbols[label.symbol], address - label.start);
        (distance == 0 || distance < symbol.length).then_some((symbol, distance))
    }

    /// In order of address. A line that invokes a macro appears once for each line of the macro.
    pub fn lines(&self) -> &[Line] {
        &self.lines
    }

    pub fn line_at(&self, linear: u32) -> Option<&Line> {
        let index = self.lines.partition_point(|line| line.range.end <= linear);
        let line = self.lines.get(index)?;
        line.range.contains(&linear).then_some(line)
    }

    /// The first byte from this line, or from the next line that has any.
    pub fn address_of_line(&self, file: &str, number: u32) -> Result<FarPtr, String> {
        let id = self.find_file(file)?;
        let SourceFile { name, lines } = &self.files[id.0];
        if !(1..=lines.len()).contains(&(number as usize)) {
            return Err(format!("{name} has lines 1 to {}", lines.len()));
        }
        let from_there = |line: &&Line| line.file == id && line.number >= number;
        let later = self.lines.iter().filter(from_there);
        let line = later
            .min_by_key(|line| line.number)
            .ok_or_else(|| format!("{name} has no code or data from line {number} on"))?;
        let offset = line.range.start - self.base();
        let segment = self.segment.wrapping_add((offset >> 16 << 12) as u16);
        Ok(FarPtr::new(segment, offset as u16))
    }

    /// Any trailing part of a path names the file, if it names only one.
    fn find_file(&self, wanted: &str) -> Result<FileId, String> {
        if self.files.is_empty() {
            return Err("this program has no source lines; run its .asm file to get them".into());
        }
        let wanted = wanted.replace('\\', "/");
        let tail = wanted.trim_start_matches(['.', '/']).to_lowercase();
        let names = || self.files.iter().map(|file| &*file.name).enumerate();
        let mut found: Vec<_> = names().filter(|(_, name)| *name == wanted).collect();
        if found.is_empty() {
            let ends_so = |name: &str| {
                let name = name.to_lowercase();
                Path::new(&name).ends_with(&tail) || Path::new(&tail).ends_with(&name)
            };
            found.extend(names().filter(|(_, name)| ends_so(name)));
        }
        let problem = match found[..] {
            [(index, _)] => return Ok(FileId(index)),
            [] => {
                found.extend(names());
                "is not among the sources:"
            }
            _ => "could be any of",
        };
        let names: Vec<_> = found.iter().map(|(_, name)| *name).collect();
        Err(format!("`{wanted}` {problem} {}", names.join(", ")))
    }

    /// Such as `main.asm:12`.
    pub fn file_and_line(&self, linear: u32) -> Option<String> {
        let line = self.line_at(linear)?;
        Some(format!("{}:{}", self.file_name(line.file), line.number))
    }

    pub fn file_name(&self, file: FileId) -> &str {
        &self.files[file.0].name
    }

    /// Lines count from 1.
    pub fn text(&self, file: FileId, number: u32) -> Option<&str> {
        let index = (number as usize).checked_sub(1)?;
        self.files[file.0].lines.get(index).map(String::as_str)
    }
}
