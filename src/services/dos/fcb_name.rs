//! Parsing a file name into a file control block.

use super::call::Call;
use super::drive::{Name, upper};
use super::layout::is_drive;
use super::loader::FCB_NAME_SIZE;
use crate::cpu::Reg8::AL;
use crate::cpu::Reg16::{DI, SI};
use crate::cpu::Seg;

const SKIP_SEPARATOR: u8 = 1;
const KEEP_DRIVE: u8 = 2;
const KEEP_STEM: u8 = 4;
const KEEP_EXTENSION: u8 = 8;

const HAS_WILDCARDS: u8 = 1;
const BAD_DRIVE: u8 = 0xFF;

impl Call<'_, '_> {
    pub fn parse_into_fcb(&mut self) {
        let (text, at) = (self.pointer(Seg::DS, SI), self.pointer(Seg::ES, DI));
        let mut fcb = self.fetch(at, FCB_NAME_SIZE);
        let (used, status) = parse(&self.fetch(text, 256), self.byte(AL), &mut fcb);
        // The current block and the record size are cleared too.
        fcb.extend([0; 4]);
        self.store(at, &fcb);
        self.set_word(SI, text.offset.wrapping_add(used as u16));
        self.set_byte(AL, status);
    }
}

/// The drive and name that a PSP holds for one of the first two arguments.
pub fn for_argument(word: &[u8]) -> Vec<u8> {
    let mut fcb = vec![0; FCB_NAME_SIZE];
    parse(word, SKIP_SEPARATOR, &mut fcb);
    fcb
}

/// Gives the number of bytes used and the status.
fn parse(text: &[u8], options: u8, fcb: &mut [u8]) -> (usize, u8) {
    let is_blank = |byte: u8| byte == b' ' || byte == b'\t';
    let in_name = |byte: u8| Name::allows(byte) || byte == b'*' || byte == b'?';
    let mut rest = text;
    take_while(&mut rest, is_blank);
    if let [b':' | b';' | b',' | b'=' | b'+', after @ ..] = rest
        && options & SKIP_SEPARATOR != 0
    {
        rest = after;
        take_while(&mut rest, is_blank);
    }

    let mut bad_drive = false;
    match rest {
        [letter, b':', after @ ..] if in_name(*letter) => {
            fcb[0] = upper(*letter).wrapping_sub(b'@');
            bad_drive = fcb[0] == 0 || !is_drive(fcb[0]);
            rest = after;
        }
        _ if options & KEEP_DRIVE == 0 => fcb[0] = 0,
        _ => {}
    }

    let stem = take_while(&mut rest, in_name);
    let extension = rest.strip_prefix(b".").map(|after| {
        rest = after;
        take_while(&mut rest, in_name)
    });
    let name = Name::from_parts(stem, extension.unwrap_or_default());
    if !stem.is_empty() || options & KEEP_STEM == 0 {
        fcb[1..9].copy_from_slice(&name.0[..8]);
    }
    if extension.is_some() || options & KEEP_EXTENSION == 0 {
        fcb[9..].copy_from_slice(&name.0[8..]);
    }
    let status = match (bad_drive, name.is_pattern()) {
        (true, _) => BAD_DRIVE,
        (false, true) => HAS_WILDCARDS,
        (false, false) => 0,
    };
    (text.len() - rest.len(), status)
}

fn take_while<'a>(rest: &mut &'a [u8], wanted: impl Fn(u8) -> bool) -> &'a [u8] {
    let taken;
    (taken, *rest) = rest.split_at(rest.iter().take_while(|&&byte| wanted(byte)).count());
    taken
}
