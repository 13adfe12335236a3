//! `executing-data`: execution has entered a line of data.

use iced_x86::FlowControl;

use super::Diagnostic;
use super::runaway::{EXIT, departure};
use super::scene::Scene;
use crate::cpu::FarPtr;
use crate::source::{Line, LineKind};

pub const ID: &str = "executing-data";

const FAR_CALL: u8 = 0x9A;
const FAR_JUMP: u8 = 0xEA;

pub fn at_entry(scene: Scene, entry: FarPtr) -> Option<Diagnostic> {
    let line = scene.data_line(entry.linear())?;
    if is_encoded_by_hand(scene, entry, line) && ends_in_jump(scene, entry) {
        return None;
    }
    let cause = "a .COM program starts at its first byte, and the data comes first";
    let fix = "move the data below the code, or start with a `jmp` over it";
    Some(Scene::warning_at_time(
        ID,
        entry,
        0,
        [&what(scene, entry), cause, fix],
    ))
}

pub fn entered(scene: Scene) -> Option<Diagnostic> {
    let here = scene.machine.cpu.code();
    let lines = scene.info.lines();
    let line = lines.iter().find(|line| line.range.end > here.linear())?;
    let at = here.plus(line.range.start.saturating_sub(here.linear()) as u16);
    if !scene.loaded.program.image.contains(&here.linear()) && scene.is_blank(here) {
        // That is running off the end.
        return None;
    }
    let last = scene.last_step(|_| true)?;
    scene.code_line(last.at.linear())?;
    let (from, _) = departure(scene, &last);
    let fell_in = scene.after(from) == here;

    let is_variable = scene
        .label(at.linear())
        .is_some_and(|label| !label.name.contains('.'));
    let goes_far = matches!(scene.machine.memory.read8(at), FAR_CALL | FAR_JUMP);
    let is_generated = scene
        .loaded
        .changed(scene.machine.memory.ram(), line.range.clone());
    if (!fell_in && is_generated)
        || (is_encoded_by_hand(scene, here, line) && (!fell_in || !is_variable || goes_far))
    {
        return None;
    }
    let (cause, fix) = match fell_in {
        true => (
            format!("nothing stops it after {}", scene.cite(from)),
            format!("{EXIT}; keep data where execution cannot fall into it"),
        ),
        false => (
            format!("{} sent it here", scene.cite(from)),
            "aim at a label of code; to go to an address kept in a variable, write [Name]".into(),
        ),
    };
    let story = [&*what(scene, at), &cause, &fix];
    Some(Scene::warning_at_time(ID, at, scene.machine.now(), story))
}

fn what(scene: Scene, at: FarPtr) -> String {
    let name = scene.name(at);
    format!("the processor is running the data at {name} as if it were code")
}

fn ends_in_jump(scene: Scene, at: FarPtr) -> bool {
    use FlowControl::{IndirectBranch, Return, UnconditionalBranch};
    let flow = scene.instruction(at).flow_control();
    matches!(flow, IndirectBranch | Return | UnconditionalBranch)
}

/// Bytes such as `db 0Fh, 31h` or `db 0EAh`: whole instructions that lead back into code, or away.
fn is_encoded_by_hand(scene: Scene, mut at: FarPtr, line: &Line) -> bool {
    if line.kind != LineKind::Data || scene.has_text(line) {
        return false;
    }
    while scene.data_line(at.linear()).is_some() {
        let next = scene.after(at);
        let is_padding = scene.machine.memory.read8(at) == 0;
        if is_padding || scene.instruction(at).is_invalid() || next.offset < at.offset {
            return false;
        }
        if ends_in_jump(scene, at) {
            let last = scene.info.line_at(next.linear().wrapping_sub(1));
            return last.is_some_and(|last| last.range.end == next.linear());
        }
        at = next;
    }
    // A program may be all `db`, down to the INT that ends it.
    scene.starts_code_line(at.linear()) || scene.machine.memory.read8(at.plus(0xFFFE)) == 0xCD
}
