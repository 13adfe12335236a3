//! 8086 instructions that the recorded vectors leave out.

use super::*;
use Model::Exact8086;

const MOVSW: u8 = 0xA5;
const REP: u8 = 0xF3;

fn copying(code: &[u8], si: u16, di: u16, cx: u16) -> Rig {
    let mut rig = Rig::new(Exact8086, code);
    rig.poke(near(0x2000), b"abcdefgh");
    rig.cpu.set16(Reg16::SI, si);
    rig.cpu.set16(Reg16::DI, di);
    rig.cpu.set16(Reg16::CX, cx);
    rig
}

fn text(rig: &Rig, offset: u16) -> &[u8] {
    &rig.ram[near(offset).linear() as usize..][..8]
}

fn pointers(rig: &Rig) -> [u16; 3] {
    [Reg16::SI, Reg16::DI, Reg16::CX].map(|register| rig.cpu.get16(register))
}

#[test]
fn movsw_copies_one_word() {
    let rig = copying(&[MOVSW], 0x2001, 0x3000, 7).run_to_halt();
    assert_eq!(text(&rig, 0x3000), b"bc\0\0\0\0\0\0");
    assert_eq!(pointers(&rig), [0x2003, 0x3002, 7]);
}

#[test]
fn rep_movsw_copies_backwards_after_std() {
    let rig = copying(&[0xFD, REP, MOVSW], 0x2004, 0x2006, 3).run_to_halt();
    assert_eq!(text(&rig, 0x2000), b"ababcdef");
    assert_eq!(pointers(&rig), [0x1FFE, 0x2000, 0]);
}

#[test]
fn an_overlapping_rep_movsw_goes_a_word_at_a_time() {
    let rig = copying(&[REP, MOVSW], 0x2000, 0x2002, 3).run_to_halt();
    assert_eq!(text(&rig, 0x2000), b"abababab");
    let rig = copying(&[REP, MOVSW], 0x2000, 0x2001, 3).run_to_halt();
    assert_eq!(text(&rig, 0x2000), b"aabbddfh");
}

#[test]
fn rep_movsw_wraps_within_the_segment() {
    let rig = copying(&[REP, MOVSW], 0x2000, 0xFFFD, 3).run_to_halt();
    assert_eq!(text(&rig, 0xFFF8), b"\0\0\0\0\0abc");
    assert_eq!(text(&rig, 0), b"def\0\0\0\0\0");
}

#[test]
fn pop_cs_goes_on_at_the_same_offset() {
    // mov ax, 2000h; push ax; pop cs
    let mut rig = Rig::new(Exact8086, &[0xB8, 0x00, 0x20, 0x50, 0x0F]);
    rig.poke(FarPtr::new(0x2000, 0x105), &[0x43, HLT]);
    let rig = rig.run_to_halt();
    assert_eq!(rig.cpu.code(), FarPtr::new(0x2000, 0x107));
    assert_eq!(rig.cpu.get16(Reg16::BX), 1);
    assert_eq!(rig.notices(), [NoticeKind::NewerOpcode]);
}

#[test]
fn wait_and_lock_only_take_time() {
    // wait; lock inc ax; lock (as F1h) inc ax
    let rig = ran(Exact8086, &[0x9B, 0xF0, 0x40, 0xF1, 0x40]);
    assert_eq!(rig.cpu.get16(Reg16::AX), 2);
    assert_eq!((rig.cpu.instructions, rig.cpu.cycles), (4, 3 + 4 + 4 + 2));
}

#[test]
fn any_number_of_prefixes_is_one_instruction() {
    let mut rig = Rig::new(Exact8086, &[&[0x2E; 40][..], &[0x26, 0xA1, 0, 0]].concat());
    rig.cpu.set_seg(Seg::ES, HANDLERS);
    rig.step();
    assert_eq!(
        (rig.cpu.ip, rig.cpu.get16(Reg16::AX)),
        (START.offset + 44, 0xF4F4)
    );
}

#[test]
fn a_segment_full_of_prefixes_still_meets_its_limit() {
    let mut rig = Rig::new(Exact8086, &[0x2E; 0x1_0000]);
    rig.poke(START, &[0x2E]);
    rig.run(Limits {
        cycles: 200_000,
        ..NO_LIMITS
    });
    assert!((200_000..201_000).contains(&rig.cpu.cycles));
}

#[test]
fn an_instruction_wraps_at_the_end_of_its_segment() {
    let mut rig = Rig::new(Exact8086, &[]);
    rig.poke(near(0xFFFE), &[0xB8, 0x34, 0x12, HLT]);
    rig.cpu.ip = 0xFFFE;
    let rig = rig.run_to_halt();
    assert_eq!((rig.cpu.ip, rig.cpu.get16(Reg16::AX)), (2, 0x1234));
}

#[test]
fn a_word_goes_to_two_ports_and_ends_the_run() {
    // mov ax, 1234h; out 40h, ax; inc bx
    let mut rig = Rig::new(Exact8086, &[0xB8, 0x34, 0x12, 0xE7, 0x40, 0x43]);
    rig.run(NO_LIMITS);
    assert_eq!(rig.ports.0, [(0x40, Some(0x34), 4), (0x41, Some(0x12), 4)]);
    assert_eq!(rig.cpu.instructions, 2);
}
