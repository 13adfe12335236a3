//! Marks, tracing, and keeping the cache true to memory.

use super::*;
use Model::Extended8086;

const INC_AX: u8 = 0x40;
/// inc ax; inc bx; jmp back
const SPIN: [u8; 4] = [INC_AX, 0x43, 0xEB, 0xFC];

fn mark(rig: &mut Rig, at: FarPtr, mark: Mark) {
    rig.engine
        .set_marks(&[(at.linear()..at.linear() + 1, mark)]);
}

fn run_for(rig: &mut Rig, instructions: u64) {
    rig.run(Limits {
        instructions: rig.cpu.instructions + instructions,
        ..NO_LIMITS
    });
}

#[test]
fn a_stop_ends_the_run_on_arrival_even_in_cached_code() {
    let mut rig = Rig::new(Extended8086, &SPIN);
    run_for(&mut rig, 30);
    mark(&mut rig, START.plus(1), Mark::STOP);
    for expected in [31, 34] {
        run_for(&mut rig, 30);
        assert_eq!(
            (rig.cpu.code(), rig.cpu.instructions),
            (START.plus(1), expected)
        );
    }
    rig.engine.set_marks(&[]);
    run_for(&mut rig, 30);
    assert_eq!(rig.cpu.instructions, 64);
}

#[test]
fn a_watch_ends_a_rep_at_the_iteration_that_writes() {
    // dec ax; dec cx; rep stosb
    let mut rig = Rig::new(Extended8086, &[0x48, 0x49, 0xF3, 0xAA]);
    rig.cpu.set_seg(Seg::ES, 0x4000);
    mark(&mut rig, FarPtr::new(0x4000, 9), Mark::WATCH);
    rig.run(NO_LIMITS);
    let kind = NoticeKind::Wrote(Access {
        address: 0x4_0009,
        old: 0,
        written: Some(0xFF),
    });
    assert_eq!(
        rig.engine.notices,
        [Notice {
            at: START.plus(2),
            kind
        }]
    );
    assert_eq!(rig.cpu.get16(Reg16::DI), 10);
}

#[test]
fn a_guard_minds_only_pushes() {
    // mov [0FEFEh], ax; push ax
    let mut rig = Rig::new(Extended8086, &[0xA3, 0xFE, 0xFE, 0x50]);
    let top = near(STACK_TOP - 2);
    mark(&mut rig, top, Mark::GUARD);
    rig.run(NO_LIMITS);
    let kind = NoticeKind::StackGuard {
        address: top.linear(),
    };
    assert_eq!(
        rig.engine.notices,
        [Notice {
            at: START.plus(3),
            kind
        }]
    );
}

#[test]
fn a_write_is_dropped_only_at_its_read_only_byte() {
    // dec ax; mov [bx], ax
    let mut rig = Rig::new(Extended8086, &[0x48, 0x89, 0x07]);
    mark(&mut rig, near(1), Mark::READ_ONLY);
    assert_eq!(rig.run_to_halt().word(near(0)), 0x00FF);
}

#[test]
fn tracing_lists_each_byte_read_and_written() {
    // inc byte [bx]
    let mut rig = Rig::new(Extended8086, &[0xFE, 0x07]);
    rig.engine.set_tracing(true);
    let access = |written| Access {
        address: near(0).linear(),
        old: 0,
        written,
    };
    assert_eq!(
        rig.run_to_halt().engine.accesses,
        [access(None), access(Some(1))]
    );
}

#[test]
fn running_into_zeros_is_noticed() {
    assert_eq!(ran(Extended8086, &[0, 0, 0x90]).notices(), []);
    assert_eq!(
        ran(Extended8086, &[0, 0, 0, 0]).notices(),
        [NoticeKind::BlankCode]
    );
}

#[test]
fn code_written_from_outside_takes_effect() {
    let mut rig = Rig::new(Extended8086, &SPIN);
    run_for(&mut rig, 30);
    rig.poke(START, &[0x41]);
    run_for(&mut rig, 30);
    rig.ram[START.linear() as usize] = 0x42;
    rig.engine.forget_code();
    run_for(&mut rig, 30);
    let counts = [Reg16::AX, Reg16::CX, Reg16::DX].map(|register| rig.cpu.get16(register));
    assert_eq!(counts, [10; 3]);
}

#[test]
fn a_loop_may_patch_the_very_next_instruction() {
    // mov cx, 100; again: mov [patch + 1], cx; patch: add ax, 0; loop again
    let rig = ran(
        Extended8086,
        &[0xB9, 100, 0, 0x89, 0x0E, 0x08, 0x01, 0x05, 0, 0, 0xE2, 0xF7],
    );
    assert_eq!(rig.cpu.get16(Reg16::AX), 5050);
    // mov cx, 100; again: xor byte [patch], 3; patch: inc ax or inc bx; loop again
    let rig = ran(
        Extended8086,
        &[0xB9, 100, 0, 0x80, 0x36, 0x08, 0x01, 3, INC_AX, 0xE2, 0xF8],
    );
    assert_eq!(
        (rig.cpu.get16(Reg16::AX), rig.cpu.get16(Reg16::BX)),
        (50, 50)
    );
}

#[test]
fn a_rep_that_overwrites_itself_ends_there_every_time() {
    // again: mov word [patch], "rep stosb"; mov di, patch - 2; mov cx, 9; mov al, 90h; nop; nop
    // patch: rep stosb; hlt; jmp again. Its third iteration turns the REP into a NOP.
    let code = [
        0xC7, 0x06, 0x10, 0x01, 0xF3, 0xAA, 0xBF, 0x0E, 0x01, 0xB9, 9, 0, 0xB0, 0x90, 0x90, 0x90,
        0xF3, 0xAA, 0xF4, 0xEB, 0xEB,
    ];
    let mut rig = Rig::new(Extended8086, &code);
    for _ in 0..5 {
        rig = rig.run_to_halt();
        assert_eq!(rig.cpu.get16(Reg16::CX), 6);
        rig.cpu.halted = false;
    }
}

#[test]
fn the_same_bytes_may_run_under_two_segments() {
    // call $+3; pop ax
    let mut rig = ran(Extended8086, &[0xE8, 0, 0, 0x58]);
    rig.cpu.halted = false;
    rig.cpu.jump(FarPtr::new(START.segment + 0x10, 0));
    assert_eq!(rig.run_to_halt().cpu.get16(Reg16::AX), 3);
}

#[test]
fn more_code_than_the_cache_holds_runs_correctly() {
    let mut rig = Rig::blank(Extended8086);
    for segment in [0x1000, 0x2000, 0x3000] {
        let far_jump = [0xEA, 0, 0, 0, (segment >> 8) as u8 + 0x10];
        rig.poke(
            FarPtr::new(segment, 0),
            &[&[0x66, INC_AX].repeat(30_000)[..], &far_jump].concat(),
        );
    }
    rig.poke(FarPtr::new(0x4000, 0), &[HLT]);
    rig.cpu.jump(FarPtr::new(0x1000, 0));
    assert_eq!(rig.run_to_halt().cpu.get32(Reg16::AX), 90_000);
}
