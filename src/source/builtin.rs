//! The games that come inside the binary, with their sources.

use include_dir::{Dir, include_dir};

use super::layout::Layout;
use super::{DebugInfo, text};

// Cargo watches each embedded file. A new file matters only once a watched one includes it.
pub(super) static SOURCES: Dir = include_dir!("$CARGO_MANIFEST_DIR/asm");

pub(super) const GAMES: [Builtin; 2] = [
    Builtin {
        name: "hanoi",
        image: include_bytes!("../../roms/hanoi.com"),
        layout: include_str!("../../roms/hanoi.sym"),
    },
    Builtin {
        name: "fifteen",
        image: include_bytes!("../../roms/fifteen.com"),
        layout: include_str!("../../roms/fifteen.sym"),
    },
];

#[derive(Clone, Copy)]
pub struct Builtin {
    pub(super) name: &'static str,
    pub image: &'static [u8],
    layout: &'static str,
}

/// `name` is a file name such as `hanoi.com`, in any letter case.
pub fn builtin(name: &str) -> Option<Builtin> {
    let name = name.to_lowercase();
    let stem = name.strip_suffix(".com")?;
    GAMES.into_iter().find(|game| game.name == stem)
}

impl Builtin {
    pub fn info(&self) -> DebugInfo {
        let layout = Layout::parse(self.layout).expect("asm/build wrote it");
        let source = |name| {
            let bytes = SOURCES
                .get_file(name)
                .map_or(&[][..], |file| file.contents());
            text::decode_source(&text::clean(bytes)).into_owned()
        };
        let texts: Vec<_> = layout.files.iter().map(source).collect();
        DebugInfo::new(layout, texts)
    }
}
