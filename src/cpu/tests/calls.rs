//! The shadow call stack.

use super::*;

const RET: u8 = 0xC3;
const POP_AX: u8 = 0x58;

/// Calls `procedure`, which follows two HLTs.
fn calling(procedure: &[u8]) -> Rig {
    ran(
        Model::Extended8086,
        &[&[0xE8, 2, 0, HLT, HLT], procedure].concat(),
    )
}

fn strays(rig: &Rig) -> Vec<bool> {
    let unwound = |notice| match notice {
        NoticeKind::StrayReturn { unwound, .. } => Some(unwound),
        _ => None,
    };
    rig.notices().into_iter().filter_map(unwound).collect()
}

#[test]
fn a_call_records_its_frame() {
    let frame = Frame {
        kind: FrameKind::Near,
        site: START,
        target: START.plus(5),
        return_to: START.plus(3),
        stack: near(STACK_TOP - 2),
    };
    assert_eq!(calling(&[]).cpu.calls.frames(), [frame]);
}

#[test]
fn a_procedure_may_leave_data_under_its_return_address() {
    // Returning by RET and by JMP AX.
    for procedure in [&[POP_AX, 0x53, 0x50, RET], &[POP_AX, 0x53, 0xFF, 0xE0]] {
        let rig = calling(procedure);
        assert_eq!((rig.cpu.calls.depth(), strays(&rig)), (0, vec![]));
    }
}

#[test]
fn a_return_past_a_frame_unwinds_it() {
    let rig = calling(&[0xE8, 0, 0, POP_AX, RET]);
    assert_eq!((rig.cpu.calls.depth(), strays(&rig)), (0, vec![true]));
}

#[test]
fn a_return_may_skip_data_that_follows_the_call() {
    let rig = calling(&[POP_AX, 0x40, 0x50, RET]);
    assert_eq!((rig.cpu.calls.depth(), strays(&rig)), (0, vec![true]));
}

#[test]
fn a_return_to_a_forgotten_push_pops_no_frame() {
    // push 104h; ret
    let rig = calling(&[0x68, 0x04, 0x01, RET]);
    assert_eq!((rig.cpu.calls.depth(), strays(&rig)), (1, vec![false]));
}

#[test]
fn an_iret_to_somewhere_else_still_ends_the_interrupt() {
    let mut rig = Rig::new(Model::Extended8086, &[0x90, HLT]);
    // pop ax; push 5000h; iret
    rig.poke(FarPtr::new(HANDLERS, 8), &[POP_AX, 0x68, 0x00, 0x50, 0xCF]);
    rig.interrupt(8);
    rig.run(NO_LIMITS);
    assert_eq!((rig.cpu.calls.depth(), strays(&rig)), (0, vec![false]));
    assert!(
        rig.notices()
            .contains(&NoticeKind::InterruptReturned { vector: 8 })
    );
}

#[test]
fn calls_that_never_return_take_bounded_room() {
    let depth_after = |code: &[u8]| {
        let mut rig = Rig::new(Model::Extended8086, code);
        rig.cpu.set_seg(Seg::SS, 0x4000);
        rig.run(Limits {
            instructions: 100_000,
            ..NO_LIMITS
        });
        rig.cpu.calls.depth()
    };
    // call $+3; pop ax; jmp back
    assert_eq!(depth_after(&[0xE8, 0, 0, POP_AX, 0xEB, 0xFA]), 1);
    // call $
    assert!((15_000..=16_384).contains(&depth_after(&[0xE8, 0xFD, 0xFF])));
}
