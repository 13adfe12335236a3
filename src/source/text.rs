//! Text files as people save them.

use std::borrow::Cow;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use encoding_rs::{UTF_8, WINDOWS_1252};
use yore::code_pages::CP437;

const MAX_MIB: u64 = 16;
pub const LARGEST_TEXT: u64 = MAX_MIB << 20;
const DOS_END_OF_FILE: u8 = 0x1A;

/// Reads a script or a map. Text that is not Unicode is taken to come from a Windows editor.
pub fn read_text(path: &Path) -> Result<String, String> {
    let bytes = read_clean(path)?;
    Ok(String::from_utf8(bytes)
        .unwrap_or_else(|legacy| WINDOWS_1252.decode(legacy.as_bytes()).0.into_owned()))
}

/// The file with LF line ends and no byte-order mark: in UTF-8 if it is Unicode, else as it is.
pub(super) fn read_clean(path: &Path) -> Result<Vec<u8>, String> {
    let name = path.display();
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(LARGEST_TEXT + 1).read_to_end(&mut bytes))
        .map_err(|error| format!("cannot read {name}: {error}"))?;
    if bytes.len() as u64 > LARGEST_TEXT {
        return Err(format!(
            "{name} is larger than {MAX_MIB} MiB, the limit for a text file"
        ));
    }
    let text = clean(&bytes);
    if text.contains(&0) {
        return Err(format!(
            "{name} holds zero bytes, so it is either not text or UTF-16 without a byte-order \
             mark; save it as plain text in UTF-8"
        ));
    }
    Ok(text)
}

pub(super) fn clean(bytes: &[u8]) -> Vec<u8> {
    let (unicode, encoding, malformed) = UTF_8.decode(bytes);
    let text = if malformed && encoding == UTF_8 {
        bytes.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(bytes)
    } else {
        unicode.as_bytes()
    };
    let mut cleaned = Vec::with_capacity(text.len());
    let mut previous = 0;
    for &byte in text.iter().take_while(|&&byte| byte != DOS_END_OF_FILE) {
        match (previous, byte) {
            (b'\r', b'\n') => {}
            (_, b'\r') => cleaned.push(b'\n'),
            _ => cleaned.push(byte),
        }
        previous = byte;
    }
    cleaned
}

/// Assembly source that is not UTF-8 is taken to come from a DOS editor.
pub(super) fn decode_source(bytes: &[u8]) -> Cow<'_, str> {
    str::from_utf8(bytes).map_or_else(|_| CP437.decode(bytes), Cow::Borrowed)
}
