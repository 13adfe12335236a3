//! HLT, the trap flag, and when an interrupt may come.

use super::*;
use Model::{Exact8086, I386};

const STI: u8 = 0xFB;
const INC_AX: u8 = 0x40;
const IRET: u8 = 0xCF;
const WAITING: Limits = Limits {
    interrupt_waiting: true,
    ..NO_LIMITS
};

#[test]
fn hlt_sleeps_until_an_interrupt_and_returns_past_itself() {
    let mut rig = ran(Exact8086, &[STI]);
    let asleep = rig.cpu.clone();
    rig.run(NO_LIMITS);
    assert_eq!(rig.cpu, asleep);

    rig.interrupt(8);
    assert!(!rig.cpu.halted && !rig.cpu.flag(Flag::Interrupt));
    assert_eq!(rig.cpu.instructions, asleep.instructions);
    assert_eq!(rig.run_to_halt().handled(), Some((8, START.offset + 2)));
}

#[test]
fn sti_shields_one_instruction() {
    let mut rig = Rig::new(Exact8086, &[INC_AX, STI, INC_AX, INC_AX]);
    rig.run(WAITING);
    assert_eq!(rig.cpu.get16(Reg16::AX), 2);
    assert!(rig.cpu.accepts_interrupt());
}

#[test]
fn a_load_of_ss_shields_one_instruction() {
    for load in [&[0x8E, 0xD3][..], &[0x17]] {
        let mut rig = Rig::new(Exact8086, &[load, &[INC_AX, INC_AX]].concat());
        rig.cpu.set_flag(Flag::Interrupt, true);
        rig.step();
        assert!(!rig.cpu.accepts_interrupt());
        rig.run(WAITING);
        assert_eq!(rig.cpu.get16(Reg16::AX), 1);
    }
}

#[test]
fn popf_lets_a_waiting_interrupt_in_at_once() {
    // mov bh, 2; push bx; popf
    let mut rig = Rig::new(Exact8086, &[0xB7, 2, 0x53, 0x9D, INC_AX]);
    rig.run(WAITING);
    assert_eq!(rig.cpu.instructions, 3);
}

#[test]
fn rep_resumes_after_an_interrupt_with_all_its_prefixes() {
    // rep cs movsb
    let mut rig = Rig::new(Exact8086, &[0xF3, 0x2E, 0xA4]);
    rig.poke(FarPtr::new(HANDLERS, 8), &[IRET]);
    rig.poke(near(0), &[7; 100]);
    rig.cpu.set_seg(Seg::DS, 0x7000);
    rig.cpu.set16(Reg16::DI, 0x4000);
    rig.cpu.set16(Reg16::CX, 100);

    rig.run(Limits {
        cycles: 17 * 30,
        ..NO_LIMITS
    });
    assert_eq!(
        (
            rig.cpu.code(),
            rig.cpu.get16(Reg16::CX),
            rig.cpu.instructions
        ),
        (START, 70, 0)
    );
    rig.interrupt(8);
    let rig = rig.run_to_halt();
    assert_eq!(
        rig.ram[near(0x4000).linear() as usize..][..101],
        [&[7; 100][..], &[0]].concat()
    );
    assert_eq!(rig.notices(), [NoticeKind::InterruptReturned { vector: 8 }]);
}

fn trapped(model: Model, code: &[u8]) -> Rig {
    let mut rig = Rig::new(model, code);
    rig.cpu.set_flag(Flag::Trap, true);
    rig.cpu.set16(Reg16::CX, 5);
    rig.run_to_halt()
}

#[test]
fn the_trap_comes_after_the_instruction_that_follows_popf() {
    // mov bh, 1; push bx; popf
    let rig = ran(Exact8086, &[0xB7, 1, 0x53, 0x9D, INC_AX, INC_AX]);
    assert_eq!(rig.handled(), Some((1, START.offset + 5)));
    assert!(!rig.cpu.flag(Flag::Trap));
    assert_ne!(rig.word(rig.cpu.stack().plus(4)) & Flag::Trap.mask(), 0);
}

#[test]
fn a_load_of_ss_delays_the_trap_but_sti_does_not() {
    assert_eq!(
        trapped(Exact8086, &[0x17, INC_AX]).handled(),
        Some((1, START.offset + 2))
    );
    assert_eq!(
        trapped(Exact8086, &[STI, INC_AX]).handled(),
        Some((1, START.offset + 1))
    );
}

#[test]
fn rep_traps_after_each_iteration() {
    let rig = trapped(Exact8086, &[0xF3, 0xAC]);
    assert_eq!(
        (rig.handled(), rig.cpu.get16(Reg16::CX)),
        (Some((1, START.offset)), 4)
    );
}

#[test]
fn only_the_8086_traps_on_entering_a_handler() {
    assert_eq!(trapped(Exact8086, &[0xCD, 0x21]).handled(), Some((1, 0x21)));
    assert_eq!(
        trapped(I386, &[0xCD, 0x21]).handled(),
        Some((0x21, START.offset + 2))
    );
}
