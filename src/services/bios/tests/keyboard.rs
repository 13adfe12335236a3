use super::Pc;
use crate::cpu::Flag;
use crate::hardware::{Input, keys};

fn press(pc: &mut Pc, name: &str) {
    let chord = keys::chord(name).unwrap();
    chord
        .iter()
        .for_each(|&code| pc.accept(Input::Key { code, down: true }));
    chord
        .iter()
        .rev()
        .for_each(|&code| pc.accept(Input::Key { code, down: false }));
}

fn read(pc: &mut Pc, function: u16) -> Option<u16> {
    let [key, ..] = pc.int(0x16, [function, 0, 0, 0]);
    (!pc.board.report.blocked).then_some(key)
}

#[test]
fn keys_give_their_documented_codes_to_the_old_and_the_extended_call() {
    let mut pc = Pc::new();
    for (name, old, extended) in [
        ("a", Some(0x1E61), 0x1E61),
        ("?", Some(0x353F), 0x353F),
        ("ctrl+c", Some(0x2E03), 0x2E03),
        ("ctrl+enter", Some(0x1C0A), 0x1C0A),
        ("ctrl+2", Some(0x0300), 0x0300),
        ("alt+x", Some(0x2D00), 0x2D00),
        ("alt+1", Some(0x7800), 0x7800),
        ("alt+esc", None, 0x0100),
        ("shift+tab", Some(0x0F00), 0x0F00),
        ("shift+f10", Some(0x5D00), 0x5D00),
        ("f11", None, 0x8500),
        ("up", Some(0x4800), 0x48E0),
        ("ctrl+left", Some(0x7300), 0x73E0),
        ("alt+down", None, 0xA000),
        ("kp8", Some(0x4800), 0x4800),
        ("shift+kp8", Some(0x4838), 0x4838),
        ("kpenter", Some(0x1C0D), 0xE00D),
        ("ctrl+break", Some(0), 0),
    ] {
        press(&mut pc, name);
        assert_eq!(read(&mut pc, 0x0000), old, "{name}");
        press(&mut pc, name);
        assert_eq!(read(&mut pc, 0x1000), Some(extended), "{name}");
    }
}

#[test]
fn locks_and_held_keys_show_in_the_shift_state() {
    let mut pc = Pc::new();
    for name in ["capslock", "a", "A", "1"] {
        press(&mut pc, name);
    }
    assert_eq!(
        [0; 3].map(|function| read(&mut pc, function)),
        [0x1E41, 0x1E61, 0x0231].map(Some)
    );
    pc.accept(Input::Key {
        code: 0xE01D,
        down: true,
    });
    assert_eq!(pc.int(0x16, [0x1200, 0, 0, 0])[0], 0x0444);
}

#[test]
fn a_character_without_a_key_arrives_whole() {
    let mut pc = Pc::new();
    for character in [0x82, 0xE0, 0xF0] {
        pc.accept(Input::Character(character));
        assert_eq!(read(&mut pc, 0), Some(character.into()));
    }
}

#[test]
fn an_empty_buffer_falls_back_on_standard_input() {
    let mut pc = Pc::new();
    pc.int(0x16, [0x0100, 0, 0, 0]);
    assert!(pc.returned(Flag::Zero) && pc.board.report.polled_in_vain);
    pc.board.console.piped.push(b'\n');
    assert_eq!(pc.int(0x16, [0x0100, 0, 0, 0])[0], 0x1C0D);
    assert_eq!([read(&mut pc, 0), read(&mut pc, 0)], [Some(0x1C0D), None]);
}
