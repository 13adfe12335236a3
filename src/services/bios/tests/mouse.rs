use super::Pc;
use crate::cpu::Reg16::{AX, BX, CX};
use crate::hardware::{Button, Input};
use crate::services::Flow;

fn click(pc: &mut Pc, x: u16, y: u16, button: Button) {
    pc.accept(Input::MouseMove { x, y });
    for down in [true, false] {
        pc.accept(Input::MouseButton { button, down });
    }
}

#[test]
fn clicks_are_counted_where_they_happen_and_only_news_ends_idleness() {
    let mut pc = Pc::new();
    click(&mut pc, 0, 0, Button::Right);
    click(&mut pc, 101, 53, Button::Right);
    assert_eq!(pc.int(0x33, [3, 0, 0, 0]), [3, 0, 96, 48]);
    assert!(!pc.board.report.polled_in_vain);
    assert_eq!(pc.int(0x33, [5, 1, 0, 0]), [0, 2, 96, 48]);
    assert!(!pc.board.report.repeatable);
    assert_eq!(pc.int(0x33, [5, 1, 0, 0])[1], 0);
    assert!(pc.board.report.polled_in_vain && pc.board.report.repeatable);
    assert_eq!(
        pc.int(0x33, [0x0B, 0, 0, 0])[2..],
        [-219i16 as u16, -94i16 as u16]
    );
}

#[test]
fn the_range_follows_the_mode_and_the_font() {
    let mut pc = Pc::new();
    for (function, corner) in [
        (0x0001, [624, 192]),
        (0x0013, [638, 199]),
        (0x0003, [632, 192]),
        (0x1112, [632, 392]),
    ] {
        pc.int(0x10, [function, 0, 0, 0]);
        pc.accept(Input::MouseMove { x: 639, y: 399 });
        assert_eq!(pc.int(0x33, [3, 0, 0, 0])[2..], corner);
    }
}

#[test]
fn the_pointer_is_shown_over_memory_and_hiding_nests() {
    let mut pc = Pc::new();
    pc.accept(Input::MouseMove { x: 8, y: 0 });
    for (function, attribute) in [
        (1, 0x70),
        (1, 0x70),
        (2, 0x07),
        (2, 0x07),
        (1, 0x07),
        (1, 0x70),
    ] {
        pc.int(0x33, [function, 0, 0, 0]);
        assert_eq!(pc.text().cells[1].attribute, attribute);
        assert_eq!(pc.board.memory.ram()[0xB8003], 0x07);
    }
    pc.int(0x10, [0x0013, 0, 0, 0]);
    pc.int(0x33, [1, 0, 0, 0]);
    assert_eq!([pc.pixel(160, 101), pc.pixel(161, 101)], [0, 15]);
}

#[test]
fn a_handler_gets_the_events_it_asked_for_without_a_reset() {
    let mut pc = Pc::new();
    pc.int(0x33, [0x0C, 0, 0x06, 0x1234]);
    click(&mut pc, 16, 8, Button::Left);
    for registers in [[0x02, 1, 16], [0x04, 0, 16]] {
        assert_eq!(pc.trap(0x74), Flow::Branch(1));
        assert_eq!(
            [AX, BX, CX].map(|register| pc.board.cpu.get16(register)),
            registers
        );
    }
    assert_eq!(pc.trap(0x74), Flow::Next);
    pc.int(0x33, [0, 0, 0, 0]);
    assert_eq!(pc.bios.mouse_callback(), None);
}

#[test]
fn saved_state_comes_back_after_a_reset() {
    let mut pc = Pc::new();
    pc.int(0x33, [7, 0, 80, 160]);
    for function in [0x16, 0x00, 0x17] {
        pc.int(0x33, [function, 0, 0, 0]);
    }
    assert_eq!(pc.int(0x33, [0x31, 0, 0, 0]), [80, 0, 160, 199]);
}
