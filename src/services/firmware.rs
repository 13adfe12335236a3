//! The ROM image, built from `asm/firmware/`, and the traps in it.

use crate::cpu::{FarPtr, Ram};
use crate::hardware::{Memory, ROM_START};

pub const IMAGE: &[u8] = include_bytes!("../../roms/firmware.rom");
pub const SEGMENT: u16 = (ROM_START >> 4) as u16;
pub const TRAP_LENGTH: u16 = 3;
/// Traps from here up belong to DOS.
pub const FIRST_DOS_TRAP: u8 = 0x80;

const TRAP_OPCODE: [u8; 2] = [0x0F, 0xFF];

/// The vector as it is at boot. The image starts with one offset for each; zero means no handler.
pub fn original_vector(number: u8) -> FarPtr {
    let entry = usize::from(number) * 2;
    match u16::from_le_bytes([IMAGE[entry], IMAGE[entry + 1]]) {
        0 => FarPtr::default(),
        offset => FarPtr::new(SEGMENT, offset),
    }
}

pub fn install_vectors(memory: &mut Memory) {
    for number in 0..=u8::MAX {
        memory.set_vector(number, original_vector(number));
    }
}

pub fn trap_at(ram: &Ram, address: u32) -> Option<u8> {
    let code = ram.get(address as usize..)?.get(..TRAP_LENGTH.into())?;
    (address >= ROM_START && code[..2] == TRAP_OPCODE).then_some(code[2])
}

pub fn trap_addresses() -> impl Iterator<Item = u32> {
    (ROM_START..)
        .zip(IMAGE.windows(2))
        .filter(|(_, code)| *code == TRAP_OPCODE)
        .map(|(address, _)| address)
}
