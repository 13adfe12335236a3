//! `ran-off-end` and `crashed`: the run is over; find where it left the program.

use iced_x86::FlowControl;

use super::returns::{self, Return};
use super::scene::{Scene, Step};
use super::{Derailment, Diagnostic};
use crate::cpu::FarPtr;

/// With no source, a stray return this many cycles before a crash is taken for its cause.
const SOON: u64 = 1000;

pub const EXIT: &str = "end the program with `mov ax, 4C00h` and `int 21h`, and each procedure \
    with `ret`";

pub fn ran_off(scene: Scene, blank: FarPtr, earlier: Option<Derailment>) -> Diagnostic {
    const ID: &str = "ran-off-end";
    let last = last_sensible_step(scene);
    if let Some(error) = last.and_then(|last| bad_return(scene, &last, earlier)) {
        return error;
    }
    let (at, next) = last.map_or((blank, blank), |last| departure(scene, &last));
    let (what, cause, fix) = if at == next {
        let cause = "execution started or was sent there";
        (format!("execution reached {blank}"), cause, EXIT)
    } else if scene.after(at) == next {
        let what = format!(
            "execution went on past {} and reached {blank}",
            scene.quote(at)
        );
        (
            what,
            "the processor does not stop where the code ends",
            EXIT,
        )
    } else {
        let mut what = format!("{} went to {next}", scene.quote(at));
        if next != blank {
            what += &format!(", and execution reached {blank}");
        }
        let cause = match scene.instruction(at).flow_control() {
            FlowControl::IndirectBranch | FlowControl::IndirectCall => {
                "the register or memory that it goes through holds a wrong address"
            }
            _ => "no code lies at its target",
        };
        let fix = match scene.info.origin() {
            Some(0) if scene.loaded.program.is_com => "put `org 100h` at the top of the source",
            _ => "check the target; `call Name` goes to Name, `call [Name]` to the address in it",
        };
        (what, cause, fix)
    };
    let what = format!("{what}, where the program has no code");
    conclude(scene, ID, at, [&what, cause, fix], earlier)
}

pub fn crashed(scene: Scene, reason: &str, earlier: Option<Derailment>) -> Diagnostic {
    let last = last_sensible_step(scene);
    if let Some(error) = last.and_then(|last| bad_return(scene, &last, earlier)) {
        return error;
    }
    let at = last.map_or(scene.machine.program_place(), |last| last.at);
    let cause = format!(
        "the last instruction of the program was {}",
        scene.quote(at)
    );
    let fix = "run with --debug, and use `back` to see how it came to this";
    conclude(scene, "crashed", at, [reason, &cause, fix], earlier)
}

/// The instruction that execution left behind and where it went. A call at the very end returns
/// there properly, so it is the call that nothing follows.
pub fn departure(scene: Scene, last: &Step) -> (FarPtr, FarPtr) {
    match last.frame {
        Some(frame) if frame.return_to == last.next => (frame.site, last.next),
        _ if scene.instruction(last.at).flow_control() == FlowControl::Interrupt
            && crate::machine::Machine::is_rom(last.next) =>
        {
            (last.at, scene.after(last.at))
        }
        _ => (last.at, last.next),
    }
}

fn last_sensible_step(scene: Scene) -> Option<Step> {
    let in_source = |step: &Step| scene.starts_code_line(step.at.linear());
    let last = scene
        .has_source()
        .then(|| scene.last_step(in_source))
        .flatten();
    last.or_else(|| scene.last_step(|step| !step.is_blank && step.at.linear() != 0))
}

fn bad_return(scene: Scene, last: &Step, earlier: Option<Derailment>) -> Option<Diagnostic> {
    if earlier.is_some() && (earlier?.id != returns::ID || earlier?.when + SOON > last.when) {
        return None;
    }
    let just_before = || {
        let is_old = |step: &Step| step.when + SOON < last.when;
        let step = scene.last_step(|step| step.is_stray || is_old(step))?;
        let stray = Return::astray(scene, &step).filter(|_| !is_old(&step))?;
        // A return into the image is most likely a jump that had nothing to do with it.
        (!scene.loaded.extent.contains(&stray.landing.linear())).then_some(stray)
    };
    Some(
        Return::astray(scene, last)
            .or_else(just_before)?
            .blame(scene),
    )
}

fn conclude(
    scene: Scene,
    id: &'static str,
    at: FarPtr,
    [what, cause, fix]: [&str; 3],
    earlier: Option<Derailment>,
) -> Diagnostic {
    let Some(earlier) = earlier else {
        return scene.warning(id, at, [what, cause, fix]).fatal();
    };
    let cause = format!(
        "most likely the {} at {}",
        earlier.id,
        scene.place(earlier.at)
    );
    scene
        .warning(id, at, [what, &cause, "mend that first"])
        .fatal()
}
