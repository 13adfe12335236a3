//! Puts places, instructions and changes into words.

use crossterm::style::{Color, Stylize};
use iced_x86::Mnemonic;

use super::arguments::Operand;
use super::describe::describe_interrupt;
use super::expression::Fault;
use super::session::{Paging, Session};
use crate::cpu::{
    self, Access, Cpu, Disassembly, FarPtr, Flag, Frame, FrameKind, Model, Reg16, Register, Seg,
};
use crate::display::printable;
use crate::hardware::Picture;
use crate::machine::Machine;
use crate::source::Symbol;

const MOST_CHANGES: usize = 6;
const VIDEO_MEMORY: usize = 0xA_0000;
/// Calls and interrupts leave litter about this far under the stack.
const STACK_LITTER: u32 = 0x200;

/// The machine before a command, for telling what the command changed.
pub struct Snapshot {
    cpu: Cpu,
    memory: Vec<u8>,
    picture: Picture,
}

impl Snapshot {
    pub fn of(machine: &Machine) -> Self {
        Self {
            cpu: machine.cpu.clone(),
            memory: machine.memory.ram()[..VIDEO_MEMORY].to_vec(),
            picture: machine.picture(),
        }
    }
}

/// How a frame was entered, if not by a call.
pub fn entry(frame: &Frame) -> String {
    match frame.kind {
        FrameKind::Near | FrameKind::Far => String::new(),
        FrameKind::Software(vector) => format!("INT {vector:02X}h"),
        FrameKind::Hardware(vector) => format!("hardware interrupt {vector:02X}h"),
        FrameKind::Exception(vector) => format!("exception {vector:02X}h"),
    }
}

pub fn hex(value: u32, size: u8) -> String {
    format!("{value:00$X}", 2 * usize::from(size))
}

/// The general and segment registers that this CPU has, or that this program has used.
pub fn registers_of(cpu: &Cpu) -> (Vec<Register>, Vec<Register>) {
    use Reg16::{AX, BP, BX, CX, DI, DX, SI, SP};
    let general = [AX, BX, CX, DX, SI, DI, BP, SP];
    let newer = cpu.model() == Model::I386
        || general.iter().any(|&register| cpu.get32(register) > 0xFFFF)
        || cpu.seg(Seg::FS) | cpu.seg(Seg::GS) != 0;
    let segments = [Seg::CS, Seg::DS, Seg::ES, Seg::SS, Seg::FS, Seg::GS].map(Register::Segment);
    match newer {
        true => (general.map(Register::Double).into(), segments.into()),
        false => (general.map(Register::Word).into(), segments[..4].into()),
    }
}

pub fn changed_registers(old: &Cpu, new: &Cpu) -> Vec<Register> {
    let (general, segments) = registers_of(new);
    let registers = general
        .into_iter()
        .chain(segments)
        .chain(Flag::ALL.map(Register::Flag));
    registers
        .filter(|register| register.read(old) != register.read(new))
        .collect()
}

pub fn assignments(cpu: &Cpu, registers: &[Register]) -> String {
    let assignment = |register: &Register| match register {
        Register::Flag(_) => format!("{register}={}", register.read(cpu)),
        _ => format!("{register}={}", hex(register.read(cpu), register.size())),
    };
    registers
        .iter()
        .map(assignment)
        .collect::<Vec<_>>()
        .join(" ")
}

impl Session<'_> {
    pub(super) fn paint(&self, text: &str, colour: Color) -> String {
        match self.options.colour {
            true => text.with(colour).to_string(),
            false => text.into(),
        }
    }

    pub(super) fn file_and_line(&self, at: FarPtr) -> Option<String> {
        let line = self.info.line_at(at.linear())?;
        Some(format!(
            "{}:{}",
            printable(self.info.file_name(line.file)),
            line.number
        ))
    }

    /// Such as `Board+2`.
    pub(super) fn name_of(&self, address: u32) -> Option<String> {
        let (symbol, offset) = self.info.symbol_at(address)?;
        Some(match offset {
            0 => printable(&symbol.name),
            _ => format!("{}+{offset}", printable(&symbol.name)),
        })
    }

    /// Such as `main.asm:12 (Main+3)`, or as much of that as is known.
    pub(super) fn where_is(&self, at: FarPtr) -> String {
        let place = self.file_and_line(at).unwrap_or_else(|| at.to_string());
        match self.name_of(at.linear()) {
            Some(name) => format!("{place} ({name})"),
            None if Machine::is_rom(at) => format!("{place} (BIOS or DOS)"),
            None => place,
        }
    }

    /// Who stands behind an access that an instruction at this place has just made.
    pub(super) fn who_is(&self, at: FarPtr) -> String {
        let program = self.where_is(self.machine().program_place());
        match Machine::is_rom(at) {
            true if self.machine().serving_interrupt() => {
                format!("the BIOS, interrupting {program}")
            }
            true => format!("the BIOS or DOS, called at {program}"),
            false => self.where_is(at),
        }
    }

    pub(super) fn disassemble(&self, at: FarPtr) -> Disassembly {
        let (cpu, ram) = (&self.machine().cpu, self.machine().memory.ram());
        cpu::disassemble(cpu.model(), ram, at, &|operand, offset| {
            let segment = match operand {
                cpu::Operand::Branch | cpu::Operand::Memory(Seg::CS) => at.segment,
                cpu::Operand::Memory(segment) => cpu.seg(segment),
            };
            self.name_of(FarPtr::new(segment, offset).linear())
        })
    }

    /// The address, bytes and text of an instruction, and its length.
    pub(super) fn instruction_line(&self, at: FarPtr) -> (String, u16) {
        const SHOWN_BYTES: u16 = 8;
        let Disassembly { length, text, .. } = self.disassemble(at);
        let bytes = self
            .machine()
            .memory
            .read_bytes(at, length.min(SHOWN_BYTES).into());
        let bytes: String = bytes.iter().map(|byte| format!("{byte:02X}")).collect();
        let prefix = self.paint(&format!("{at}  {bytes:<12}"), Color::DarkGrey);
        (format!("{prefix}  {text}"), length)
    }

    pub(super) fn next_instruction(&self) -> String {
        let (machine, place) = (self.machine(), self.machine().program_place());
        let (line, _) = self.instruction_line(place);
        let instruction = self.disassemble(place).instruction;
        let vector = (instruction.mnemonic() == Mnemonic::Int).then(|| instruction.immediate8());
        let mut notes = Vec::from_iter(vector.and_then(|v| describe_interrupt(v, &machine.cpu)));
        if machine.in_rom() && machine.ending.is_none() {
            notes.push(format!("in progress in the ROM, at {}", machine.cpu.code()));
        }
        match notes.is_empty() {
            true => line,
            false => format!(
                "{line}  {}",
                self.paint(&format!("; {}", notes.join("; ")), Color::Green)
            ),
        }
    }

    /// The source line, the instruction, and whatever `display` has asked for.
    pub(super) fn show_place(&mut self) {
        self.paging = Paging::default();
        self.show_source(self.machine().program_place());
        self.say(&self.next_instruction());
        self.show_displays();
    }

    pub(super) fn show_source(&mut self, place: FarPtr) {
        let line = self.info.line_at(place.linear());
        let source = line.and_then(|line| self.info.text(line.file, line.number));
        if line.is_some() || self.info.symbol_at(place.linear()).is_some() {
            let name = self.paint(&self.where_is(place), Color::Cyan);
            let source = source_text(source.unwrap_or("").trim());
            self.say(format!("{name}  {source}").trim_end());
        }
    }

    /// One line of `trace`, unless the ROM is running.
    pub(super) fn trace_line(&self) -> Option<String> {
        let cpu = &self.machine().cpu;
        let text = (!self.machine().in_rom()).then(|| self.disassemble(cpu.code()).text)?;
        let (mut registers, _) = registers_of(cpu);
        registers.extend([
            Register::Segment(Seg::DS),
            Register::Segment(Seg::ES),
            Register::Flags,
        ]);
        let place = self.file_and_line(cpu.code()).unwrap_or_default();
        let line = format!(
            "{}  {text:<32} {}  {place}",
            cpu.code(),
            assignments(cpu, &registers)
        );
        Some(line.trim_end().into())
    }

    pub(super) fn show_displays(&mut self) {
        for (number, display) in (1..).zip(self.setup.displays.clone()) {
            let text = self
                .evaluation(&display)
                .unwrap_or_else(|fault| fault.message);
            self.say(&format!("  {number}: {text}"));
        }
    }

    /// Such as `[Moves] = 65 (0041h)`.
    pub(super) fn evaluation(&self, operand: &Operand) -> Result<String, Fault> {
        let scope = self.scope();
        let value = operand.value(&scope)?;
        let is_place = operand.expr.place(&scope).is_ok();
        let size = operand.expr.size(&scope).filter(|_| is_place);
        let mut forms = vec![match (u32::try_from(value), i16::try_from(value)) {
            (Ok(value), _) => format!("{}h", hex(value, size.unwrap_or(2))),
            (_, Ok(value)) => format!("{value:04X}h"),
            _ => format!("{value:X}h"),
        }];
        let range = size.map(|size| 1i64 << (8 * size.min(4)));
        if let Some(range) = range.filter(|range| value >= range / 2) {
            forms.push((value - range).to_string());
        }
        if let (Some(1), Ok(byte @ b' '..=b'~')) = (size, u8::try_from(value)) {
            forms.push(format!("'{}'", char::from(byte)));
        }
        let text = printable(operand.expr.text().trim());
        Ok(format!("{text} = {value} ({})", forms.join(", ")))
    }

    pub(super) fn show_changes(&mut self, before: &Snapshot) {
        let cpu = &self.machine().cpu;
        let mut changed = changed_registers(&before.cpu, cpu);
        if self.machine().in_rom() || Machine::is_rom(before.cpu.code()) {
            // Entering and leaving the ROM moves these, and the program has no part in that.
            let passing = [
                Register::Segment(Seg::CS),
                Register::Word(Reg16::SP),
                Register::Flag(Flag::Interrupt),
            ];
            changed.retain(|register| !passing.contains(register));
        }
        let mut parts = vec![assignments(cpu, &changed)];
        parts.extend(self.memory_changes(before));
        if before.picture != self.machine().picture() {
            parts.push("screen".into());
        }
        let text = parts.join(" ");
        if !text.is_empty() {
            let line = format!("  changed: {}", text.trim_start());
            self.say(&self.paint(&line, Color::Yellow));
        }
    }

    pub(super) fn describe_accesses(&self, accesses: &[Access]) -> String {
        let shown = &accesses[..accesses.len().min(4)];
        let mut shown = shown.to_vec();
        shown.sort_by_key(|access| access.address);
        let number = |byte: fn(&Access) -> u8| -> String {
            shown
                .iter()
                .rev()
                .map(|access| format!("{:02X}", byte(access)))
                .collect()
        };
        let place = self.memory_name(shown[0].address);
        match shown[0].written {
            None => format!("[{place}], {}h, read", number(|a| a.old)),
            Some(_) => {
                let (old, new) = (number(|a| a.old), number(|a| a.written.unwrap_or(a.old)));
                format!("[{place}] changed from {old}h to {new}h")
            }
        }
    }

    fn memory_name(&self, address: u32) -> String {
        self.name_of(address).unwrap_or_else(|| {
            let cpu = &self.machine().cpu;
            let near = [Seg::DS, Seg::ES, Seg::SS].into_iter().find_map(|segment| {
                let segment = cpu.seg(segment);
                let offset = address.checked_sub(u32::from(segment) << 4)?;
                Some(FarPtr::new(segment, offset.try_into().ok()?))
            });
            let plain = FarPtr::new((address >> 4) as u16, address as u16 & 0xF);
            near.unwrap_or(plain).to_string()
        })
    }

    fn memory_changes(&self, before: &Snapshot) -> Vec<String> {
        const BLOCK: usize = 256;
        let ram = self.machine().memory.ram();
        let tops = [before.cpu.stack(), self.machine().cpu.stack()].map(FarPtr::linear);
        let on_stack = |address: u32| {
            let named = self
                .info
                .symbol_at(address)
                .is_some_and(|(s, _)| s.length <= 4);
            !named
                && tops
                    .iter()
                    .any(|&top| (top.saturating_sub(STACK_LITTER)..top).contains(&address))
        };
        // Below the program lie the BIOS's and DOS's data, which change by themselves.
        let program = self.machine().dos.program().image.start as usize / BLOCK * BLOCK;
        let blocks = (program..VIDEO_MEMORY)
            .step_by(BLOCK)
            .map(|start| start..start + BLOCK);
        let mut changes = Vec::new();
        let mut told = 0;
        for address in blocks
            .filter(|b| ram[b.clone()] != before.memory[b.clone()])
            .flatten()
        {
            if address < told || ram[address] == before.memory[address] || on_stack(address as u32)
            {
                continue;
            }
            if changes.len() == MOST_CHANGES {
                changes.push("...".into());
                break;
            }
            let (start, size) = element(self.info.symbol_at(address as u32), address);
            let value: String = ram[start..start + size]
                .iter()
                .rev()
                .map(|b| format!("{b:02X}"))
                .collect();
            changes.push(format!("[{}]={value}", self.memory_name(start as u32)));
            told = start + size;
        }
        changes
    }
}

/// The start and size of the declared element that holds a byte.
fn element(symbol: Option<(&Symbol, u32)>, address: usize) -> (usize, usize) {
    let size = symbol
        .and_then(|(symbol, _)| symbol.size)
        .map_or(1, usize::from)
        .max(1);
    let offset = symbol.map_or(0, |(_, offset)| offset as usize);
    (address - offset % size, size)
}

/// A line of source with its tabs expanded, safe to print.
pub fn source_text(line: &str) -> String {
    let mut expanded = String::new();
    for (index, part) in line.split('\t').enumerate() {
        if index > 0 {
            expanded += &" ".repeat(8 - expanded.chars().count() % 8);
        }
        expanded += part;
    }
    printable(&expanded)
}
