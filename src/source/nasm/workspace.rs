//! A temporary folder with clean copies of a source and its includes.
//!
//! NASM rejects byte-order marks and UTF-16, and deletes its output when it fails, so it never
//! works in the user's folder. Files that are not copied are found there through `-I`.

use std::fs;
use std::io;
use std::path::{Component, Path, PathBuf};

use tempfile::TempDir;

use super::syntax::{self, Part, Statement};
use crate::source::text;

/// How far an include may climb with `../` and still be copied.
const DEPTH: usize = 8;
const MAX_FILES: usize = 1000;
const MAX_TOTAL_MIB: usize = 32;

pub struct Source {
    /// What NASM calls it.
    pub name: String,
    /// Its path from the user's current folder.
    pub shown: String,
    pub text: String,
    pub is_unicode: bool,
}

pub struct Workspace {
    _root: TempDir,
    /// Stands for `home`; NASM runs here.
    pub folder: PathBuf,
    /// The folder of the main source.
    pub home: PathBuf,
    /// The main source comes first.
    pub sources: Vec<Source>,
}

impl Workspace {
    pub fn new(path: &Path) -> Result<Self, String> {
        let root = tempfile::tempdir().map_err(cannot_write)?;
        let mut workspace = Self {
            folder: root.path().join("_/".repeat(DEPTH)),
            _root: root,
            home: path.parent().unwrap_or(path).to_owned(),
            sources: Vec::new(),
        };
        let mut name = String::from(path.file_name().unwrap_or_default().to_string_lossy());
        if name.starts_with(['-', '@']) {
            name.insert_str(0, "./");
        }
        workspace.copy(name, path)?;

        let mut scanned = 0;
        while let Some(source) = workspace.sources.get(scanned) {
            for name in included_names(&source.text) {
                let path = workspace.home.join(&name);
                if path.is_file() && workspace.sources.iter().all(|known| known.name != name) {
                    workspace.copy(name, &path)?;
                }
            }
            scanned += 1;
        }
        Ok(workspace)
    }

    fn copy(&mut self, name: String, path: &Path) -> Result<(), String> {
        let mut bytes = text::read_clean(path)?;
        let unicode = str::from_utf8(&bytes).ok().map(with_plain_spaces);
        let is_unicode = unicode.is_some();
        bytes = unicode.map_or(bytes, String::into_bytes);

        let total: usize = self.sources.iter().map(|source| source.text.len()).sum();
        if self.sources.len() == MAX_FILES || total + bytes.len() > MAX_TOTAL_MIB << 20 {
            return Err(format!(
                "{} is past the limit of {MAX_FILES} source files and {MAX_TOTAL_MIB} MiB in all",
                path.display()
            ));
        }
        if stays_inside(Path::new(&name)) {
            let copy = self.folder.join(&name);
            fs::create_dir_all(copy.parent().unwrap_or(&self.folder))
                .and_then(|()| fs::write(copy, &bytes))
                .map_err(cannot_write)?;
        }
        self.sources.push(Source {
            name,
            shown: tidy(path).display().to_string(),
            text: text::decode_source(&bytes).into_owned(),
            is_unicode,
        });
        Ok(())
    }
}

pub fn cannot_write(error: io::Error) -> String {
    format!("cannot use a temporary folder for NASM: {error}; set TMPDIR to a writable folder")
}

/// Also names that may reach an `%include` through a macro.
fn included_names(text: &str) -> Vec<String> {
    let mut names = Vec::new();
    for statement in text.lines().map(Statement::of) {
        let includes = statement.starts_with("%include");
        let is_data = statement
            .words()
            .any(|word| word.eq_ignore_ascii_case("db") || word.eq_ignore_ascii_case("incbin"));
        for name in statement.strings {
            let lower_case = name.to_lowercase();
            let is_source = [".asm", ".inc", ".mac"].map(|end| lower_case.ends_with(end));
            if includes || (is_source.contains(&true) && !is_data) {
                names.push(name.to_owned());
            }
        }
    }
    names
}

/// Code pasted from a web page has spaces that NASM takes for letters, turning `ret` into a label.
fn with_plain_spaces(text: &str) -> String {
    let mut plain = String::with_capacity(text.len());
    for (part, text) in text.split_inclusive('\n').flat_map(syntax::parts) {
        plain.extend(text.chars().filter_map(|character| match character {
            _ if part != Part::Code || character.is_ascii() => Some(character),
            '\u{200B}' | '\u{FEFF}' => None,
            _ if character.is_whitespace() => Some(' '),
            _ => Some(character),
        }));
    }
    plain
}

fn stays_inside(name: &Path) -> bool {
    let depth = name.components().try_fold(DEPTH, |depth, part| match part {
        Component::Normal(_) => Some(depth + 1),
        Component::CurDir => Some(depth),
        Component::ParentDir => depth.checked_sub(1),
        Component::RootDir | Component::Prefix(_) => None,
    });
    depth.is_some()
}

/// `games/hanoi/../lib/a.asm` becomes `games/lib/a.asm`.
fn tidy(path: &Path) -> PathBuf {
    let mut tidy = PathBuf::new();
    for part in path.components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir if tidy.file_name().is_some() => _ = tidy.pop(),
            _ => tidy.push(part),
        }
    }
    tidy
}
