use std::fs;
use std::path::Path;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::builtin::GAMES;
use super::layout::Layout;
use super::nasm::workspace::Source;
use super::nasm::{Assembly, lay_out};
use super::*;
use crate::cpu::FarPtr;

/// With LAB86_REWRITE_ROMS set, as `asm/build` does, this writes the files that differ.
#[test]
#[ignore = "needs NASM"]
fn roms_are_built_from_asm() {
    let rewrite = std::env::var_os("LAB86_REWRITE_ROMS").is_some();
    let check = |rom: String, built: &[u8]| {
        if fs::read(&rom).ok().as_deref() != Some(built) {
            assert!(rewrite, "{rom} is out of date: run asm/build");
            fs::write(&rom, built).unwrap();
        }
    };
    let build = |name| {
        let source = format!("asm/{name}/{name}.asm");
        let assembly = Assembly::of(Path::new(&source)).unwrap_or_else(|error| panic!("{error}"));
        assert_eq!(assembly.warnings, "");
        assembly
    };
    check("roms/firmware.rom".into(), &build("firmware").image);
    for game in GAMES.map(|game| game.name) {
        let mut assembly = build(game);
        for file in &mut assembly.layout.files {
            *file = file["asm/".len()..].replace('\\', "/");
        }
        check(format!("roms/{game}.com"), &assembly.image);
        let layout = assembly.layout.to_string();
        check(format!("roms/{game}.sym"), layout.as_bytes());
    }
}

const MAIN: &str = r#"org 100h
LIMIT equ -5
%macro two 1
%%again: mov ax, %1
        mov bx, %1
%endmacro
%macro use 1
%include %1
%endmacro
struc point
.x      resw 1
endstruc
section .data
Text    db "long enough to need several rows; dw", '$'
Table:
        dw 1, 2, 3
Second  equ Table + 2
section .bss
Buffer  resd 10
section .text
Main:   two 5
.loop:  jmp .loop
%include "sub/first.inc"
%rep 2
        nop
%endrep
        use "sub/second.inc"
        ret
"#;

fn sample() -> DebugInfo {
    let folder = tempfile::tempdir().unwrap();
    let write = |name, text| fs::write(folder.path().join(name), text).unwrap();
    fs::create_dir(folder.path().join("sub")).unwrap();
    write("main.asm", MAIN);
    write(
        "sub/first.inc",
        "; one\nFirst:\n two 7\nPatch equ $-2\n ret\n",
    );
    write("sub/second.inc", "; one\n\n cld\n");
    let mut info = assemble(&folder.path().join("main.asm")).unwrap().info;
    info.relocate(0x1000, true);
    info
}

#[test]
#[ignore = "needs NASM"]
fn lines_follow_includes_macros_and_sections() {
    let info = sample();
    let describe = |line: &Line| {
        let file = Path::new(info.file_name(line.file)).file_name().unwrap();
        let (start, length) = (line.range.start - 0x1_0000, line.range.len());
        let (number, kind) = (line.number, line.kind);
        format!("{start:X} {length} {}:{number} {kind:?}", file.display())
    };
    assert_eq!(
        Vec::from_iter(info.lines().iter().map(describe)),
        [
            "100 3 main.asm:21 Code",
            "103 3 main.asm:21 Code",
            "106 2 main.asm:22 Code",
            "108 3 first.inc:3 Code",
            "10B 3 first.inc:3 Code",
            "10E 1 first.inc:5 Code",
            "10F 1 main.asm:25 Code",
            "110 1 main.asm:25 Code",
            "111 1 second.inc:3 Code",
            "112 1 main.asm:28 Code",
            "114 37 main.asm:14 Data",
            "139 6 main.asm:16 Data",
            "140 40 main.asm:19 Reserved",
        ]
    );
    let first = FarPtr::new(0x1000, 0x108);
    assert_eq!(info.address_of_line("FIRST.INC", 1), Ok(first));
    assert!(info.address_of_line("main.asm", 99).is_err());
}

#[test]
#[ignore = "needs NASM"]
fn symbols_have_values_sizes_and_lengths() {
    let info = sample();
    let shape = |name| info.symbol(name).map(|symbol| (symbol.size, symbol.length));
    assert_eq!(shape("Main"), Some((None, 8)));
    assert_eq!(shape("main.LOOP"), Some((None, 2)));
    assert_eq!(shape("Text"), Some((Some(1), 37)));
    assert_eq!(shape("Second"), Some((Some(2), 0)));
    assert_eq!(shape("Buffer"), Some((Some(4), 40)));
    let limit = info.symbol("LIMIT").unwrap();
    assert_eq!(limit.value, SymbolValue::Constant(-5));
    assert_eq!(info.procedure_at(0x1_010E).unwrap().name, "First");
    let (label, distance) = info.symbol_at(0x1_0107).unwrap();
    assert_eq!((&*label.name, distance), ("Main.loop", 1));
    assert_eq!(info.symbol_at(0x1_0168), None);
}

const LINKER_MAP: &str = "
 Start  Stop   Length Name               Class
 00000H 0002FH 00030H CSEG               CODE
 00030H 0003FH 00010H DSEG               DATA

  Address         Publics by Name
 0003:0002       COUNT
 0000:0010  idle HELPER
 0000:0050  Abs  WIDTH

  Address         Publics by Value
 0000:0010  idle HELPER
 0003:0002       COUNT

Line numbers for A.OBJ(A.ASM) segment CSEG
     5 0000:0000     6 0000:0003
Program entry point at 0000:0000
";

#[test]
fn a_linker_map_gives_symbols() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("A.MAP"), LINKER_MAP).unwrap();
    let mut info = linker_map(&folder.path().join("a.exe")).unwrap();
    info.relocate(0x1000, false);
    assert_eq!(info.symbols().len(), 3);
    let count = info.symbol("count").unwrap();
    assert_eq!(count.address(), Some(FarPtr::new(0x1013, 2)));
    assert_eq!(count.length, 14);
    let width = info.symbol("width").unwrap();
    assert_eq!(width.value, SymbolValue::Constant(80));
    assert_eq!(info.procedure_at(0x1_0115).unwrap().name, "HELPER");
}

#[test]
fn text_reads_the_same_however_it_was_saved() {
    let folder = tempfile::tempdir().unwrap();
    let read = |bytes: &[u8]| {
        fs::write(folder.path().join("a"), bytes).unwrap();
        read_text(&folder.path().join("a"))
    };
    for saved in [
        &b"\xC3\xA9\nb\n"[..],
        b"\xEF\xBB\xBF\xC3\xA9\r\nb\r\n",
        b"\xFF\xFE\xE9\0\r\0\n\0b\0\r\0\n\0",
        b"\xFE\xFF\0\xE9\0\n\0b\0\n",
        b"\xE9\rb\r\x1A",
    ] {
        assert_eq!(read(saved).unwrap(), "é\nb\n");
    }
    assert!(read(b"a\0b\0").unwrap_err().contains("UTF-16"));
}

const NASM_MAP: &str = "-- Program origin ---
00000100
-- Sections (summary) ---
 100 100 104 00000004 progbits .text
 104 104 106 00000002 progbits .data
-- Symbols ---
0000000D  CR
 100 100 Main
 104 104 Count
";

/// As NASM 2.14 writes it, with no expanded rows.
const OLD_LISTING: &str = "     1                                  section .data
     2 00000000 0100                    Count dw 1
     3                                  section .text
     4                                  Main: twice
     4 00000000 B80500              <1>  mov ax,5
     4 00000003 C3                  <1>  ret
";

fn lay_out_one_file(map: &str, listing: &str) -> Layout {
    let source = Source {
        name: "a.asm".into(),
        shown: "a.asm".into(),
        text: String::new(),
        is_unicode: true,
    };
    lay_out(&[0], map, listing, &[source])
}

const LAYOUT: &str = "origin 100\nend 106\nfile a.asm\nlabel Main 100\nlabel Count 104\n\
    equ CR 13\nin a.asm\n4 c 3 100\n4 c 1 103\n2 d2 2 104\n";

#[test]
fn an_old_listing_is_read_and_survives_the_text_form() {
    let layout = lay_out_one_file(NASM_MAP, OLD_LISTING);
    assert_eq!(layout.to_string(), LAYOUT);
    assert_eq!(Layout::parse(LAYOUT), Some(layout));
}

/// The text with some characters replaced by pieces that mean something to the parsers.
fn damaged(text: &'static str) -> impl Strategy<Value = String> {
    let piece = "|\n| |é|FFFFFFFF|0|<9>|%include \"|%endrep| ;;; |[0-9A-F:]";
    prop::collection::vec((0..text.len(), piece), 0..8).prop_map(move |edits| {
        let mut pieces: Vec<_> = text.chars().map(String::from).collect();
        for (at, piece) in edits {
            pieces[at] = piece;
        }
        pieces.concat()
    })
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(86), ..ProptestConfig::default() })]

    #[test]
    fn damaged_tool_output_gives_consistent_answers(
        map in damaged(NASM_MAP),
        listing in damaged(OLD_LISTING),
        linker in damaged(LINKER_MAP),
        saved in damaged(LAYOUT),
        psp: u16,
    ) {
        let layouts = [lay_out_one_file(&map, &listing), linker_map::parse(&linker)];
        for layout in layouts.into_iter().chain(Layout::parse(&saved)) {
            let mut info = DebugInfo::new(layout, std::iter::repeat(String::new()));
            info.relocate(psp, false);
            for symbol in info.symbols() {
                prop_assert_eq!(&info.symbol(&symbol.name).unwrap().name, &symbol.name);
                let at = symbol.address().unwrap_or_default().linear();
                prop_assert!(info.line_at(at).is_none_or(|line| line.range.contains(&at)));
                prop_assert!(info.symbol_at(at).is_none_or(|(label, n)| n <= label.length));
            }
        }
    }
}
