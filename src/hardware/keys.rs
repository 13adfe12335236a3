//! The US keyboard: set-1 make codes, their characters and their names.

pub const CTRL: u16 = 0x1D;
pub const SHIFT: u16 = 0x2A;
pub const RIGHT_SHIFT: u16 = 0x36;
pub const ALT: u16 = 0x38;
/// The keypad's keys for 0 to 9.
pub const KEYPAD_DIGITS: [u8; 10] = [0x52, 0x4F, 0x50, 0x51, 0x4B, 0x4C, 0x4D, 0x47, 0x48, 0x49];

/// Indexed by make code; zero where a key types nothing.
const PLAIN: &[u8; 58] =
    b"\0\x1B1234567890-=\x08\tqwertyuiop[]\r\0asdfghjkl;'`\0\\zxcvbnm,./\0\0\0 ";
const SHIFTED: &[u8; 58] =
    b"\0\x1B!@#$%^&*()_+\x08\0QWERTYUIOP{}\r\0ASDFGHJKL:\"~\0|ZXCVBNM<>?\0\0\0 ";

/// Runs of consecutive codes. A key's first name is its usual one.
const NAMES: &[(u16, &str)] = &[
    (0x01, "esc 1 2 3 4 5 6 7 8 9 0 minus equals backspace"),
    (
        0x0F,
        "tab q w e r t y u i o p leftbracket rightbracket enter",
    ),
    (0x1D, "ctrl a s d f g h j k l semicolon quote backquote"),
    (
        0x2A,
        "shift backslash z x c v b n m comma period slash rightshift",
    ),
    (0x37, "kpmultiply alt space capslock"),
    (0x3B, "f1 f2 f3 f4 f5 f6 f7 f8 f9 f10 numlock scrolllock"),
    (
        0x47,
        "kp7 kp8 kp9 kpminus kp4 kp5 kp6 kpplus kp1 kp2 kp3 kp0 kpperiod",
    ),
    (0x57, "f11 f12"),
    (0xE01C, "kpenter rightctrl"),
    (0xE035, "kpdivide"),
    (0xE038, "rightalt"),
    (0xE046, "break home up pageup"),
    (0xE04B, "left"),
    (0xE04D, "right"),
    (0xE04F, "end down pagedown insert delete"),
    (0x01, "escape"),
    (0x1C, "return control"),
    (0xE049, "pgup"),
    (0xE051, "pgdn ins del"),
];

fn named_keys() -> impl Iterator<Item = (u16, &'static str)> {
    NAMES
        .iter()
        .flat_map(|&(first, run)| (first..).zip(run.split(' ')))
}

pub fn names() -> impl Iterator<Item = &'static str> {
    named_keys().map(|(_, name)| name)
}

pub fn name(code: u16) -> Option<&'static str> {
    named_keys().find_map(|(key, name)| (key == code).then_some(name))
}

/// What a key of the main block types.
pub fn character(code: u8, shifted: bool) -> Option<u8> {
    let layer = if shifted { SHIFTED } else { PLAIN };
    layer
        .get(usize::from(code))
        .copied()
        .filter(|&typed| typed != 0)
}

/// The keys to press, in order, for a name such as `esc`, `A`, `+` or `ctrl+c`.
pub fn chord(name: &str) -> Option<Vec<u16>> {
    let mut characters = name.chars();
    if let (Some(only), None) = (characters.next(), characters.next()) {
        return chord_for(only);
    }
    let mut codes = Vec::new();
    let mut rest = name;
    loop {
        // A plus sign that starts a part is the key itself, as in `ctrl++`.
        let end = rest.match_indices('+').find(|&(at, _)| at > 0);
        let part = end.map_or(rest, |(at, _)| &rest[..at]);
        for code in keys_of(part)? {
            if !codes.contains(&code) {
                codes.push(code);
            }
        }
        match end {
            Some((at, _)) => rest = &rest[at + 1..],
            None => return Some(codes),
        }
    }
}

fn keys_of(part: &str) -> Option<Vec<u16>> {
    match named_keys().find(|(_, name)| name.eq_ignore_ascii_case(part)) {
        Some((code, _)) => Some(vec![code]),
        None => chord_for(part.parse().ok()?),
    }
}

/// The keys that type a character.
pub fn chord_for(character: char) -> Option<Vec<u16>> {
    let byte = match character {
        '\n' => b'\r',
        '\0' => return None,
        _ => u8::try_from(character).ok()?,
    };
    let find = |layer: &[u8], byte| Some(layer.iter().position(|&typed| typed == byte)? as u16);
    let plain = find(PLAIN, byte).map(|code| vec![code]);
    plain
        .or_else(|| Some(vec![SHIFT, find(SHIFTED, byte)?]))
        .or_else(|| {
            let letter = (byte <= 26).then(|| b'a' + byte - 1)?;
            Some(vec![CTRL, find(PLAIN, letter)?])
        })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_name_leads_back_to_its_key() {
        for (code, _) in named_keys() {
            assert_eq!(chord(name(code).unwrap()), Some(vec![code]));
        }
    }

    #[test]
    fn chords_are_read_in_any_case() {
        assert_eq!(chord("Ctrl+C"), Some(vec![CTRL, 0x2E]));
        assert_eq!(chord("A"), Some(vec![SHIFT, 0x1E]));
        assert_eq!(chord("+"), Some(vec![SHIFT, 0x0D]));
        assert_eq!(chord("shift++"), Some(vec![SHIFT, 0x0D]));
        assert_eq!(chord("UP"), Some(vec![0xE048]));
        for bad in ["", "ctrl+", "upp", "é", "++"] {
            assert_eq!(chord(bad), None, "{bad}");
        }
    }

    #[test]
    fn every_printable_character_has_a_key() {
        for byte in b' '..=b'~' {
            let codes = chord_for(byte.into()).unwrap();
            let key = *codes.last().unwrap() as u8;
            assert_eq!(character(key, codes.len() == 2), Some(byte));
        }
    }
}
