//! INT 09h: from make and break codes to shift state and buffered keys.

use super::data::{
    ALT_NUMBER, BREAK_FLAG, Bits, KEYBOARD_LIGHTS, KEYBOARD_STATE, KEYS_HELD, SHIFT_STATE,
};
use super::key_buffer::{self, flush_keys};
use super::key_codes::{Modifier, Press};
use crate::cpu::Reg8::AL;
use crate::hardware::{Memory, keys};
use crate::services::{Flow, Guest};

const RIGHT_SHIFT: Bits = Bits(SHIFT_STATE, 0x01);
const LEFT_SHIFT: Bits = Bits(SHIFT_STATE, 0x02);
const CTRL: Bits = Bits(SHIFT_STATE, 0x04);
const ALT: Bits = Bits(SHIFT_STATE, 0x08);
const SCROLL_LOCK: Bits = Bits(SHIFT_STATE, 0x10);
const NUM_LOCK: Bits = Bits(SHIFT_STATE, 0x20);
const CAPS_LOCK: Bits = Bits(SHIFT_STATE, 0x40);
const INSERT: Bits = Bits(SHIFT_STATE, 0x80);
/// The left and the right key.
const CTRL_KEYS: [Bits; 2] = [Bits(KEYS_HELD, 0x01), Bits(KEYBOARD_STATE, 0x04)];
const ALT_KEYS: [Bits; 2] = [Bits(KEYS_HELD, 0x02), Bits(KEYBOARD_STATE, 0x08)];
const AFTER_PREFIX: Bits = Bits(KEYBOARD_STATE, 0x02);
const HAS_101_KEYS: Bits = Bits(KEYBOARD_STATE, 0x10);

const PREFIX: u8 = 0xE0;
const INSERT_KEY: u8 = 0x52;
const CALL_BREAK_HANDLER: Flow = Flow::Branch(1);

pub fn boot(memory: &mut Memory) {
    HAS_101_KEYS.set(memory, true);
}

/// Takes the code in AL.
pub fn receive(guest: &mut Guest) -> Flow {
    let (byte, memory) = (guest.cpu.get8(AL), &mut *guest.memory);
    let (code, down, grey) = (byte & 0x7F, byte < 0x80, AFTER_PREFIX.get(memory));
    AFTER_PREFIX.set(memory, byte == PREFIX);
    match code {
        0x2A if !grey => LEFT_SHIFT.set(memory, down),
        0x36 if !grey => RIGHT_SHIFT.set(memory, down),
        0x1D => either_key(memory, CTRL, CTRL_KEYS, grey, down),
        0x38 => {
            either_key(memory, ALT, ALT_KEYS, grey, down);
            finish_alt_number(memory);
        }
        0x46 if down && (grey || CTRL.get(memory)) => return ctrl_break(guest),
        0x46 => toggle(memory, SCROLL_LOCK, down),
        0x45 => toggle(memory, NUM_LOCK, down),
        0x3A => toggle(memory, CAPS_LOCK, down),
        _ if down => press(memory, code, grey),
        INSERT_KEY => toggle(memory, INSERT, false),
        _ => {}
    }
    Flow::Next
}

fn either_key(memory: &mut Memory, state: Bits, keys: [Bits; 2], right: bool, down: bool) {
    keys[usize::from(right)].set(memory, down);
    state.set(memory, keys.iter().any(|key| key.get(memory)));
}

/// A key that repeats while it is held toggles only once.
fn toggle(memory: &mut Memory, lock: Bits, down: bool) {
    let held = Bits(KEYS_HELD, lock.1);
    if down && !held.get(memory) {
        lock.set(memory, !lock.get(memory));
        memory.write8(KEYBOARD_LIGHTS, memory.read8(SHIFT_STATE) >> 4 & 7);
    }
    held.set(memory, down);
}

fn ctrl_break(guest: &mut Guest) -> Flow {
    flush_keys(guest);
    key_buffer::push(guest.memory, 0);
    Bits(BREAK_FLAG, 0x80).set(guest.memory, true);
    CALL_BREAK_HANDLER
}

fn finish_alt_number(memory: &mut Memory) {
    let number = memory.read8(ALT_NUMBER);
    if number != 0 && !ALT.get(memory) {
        memory.write8(ALT_NUMBER, 0);
        key_buffer::push(memory, number.into());
    }
}

fn modifier(memory: &Memory) -> Modifier {
    if ALT.get(memory) {
        Modifier::Alt
    } else if CTRL.get(memory) {
        Modifier::Ctrl
    } else if LEFT_SHIFT.get(memory) || RIGHT_SHIFT.get(memory) {
        Modifier::Shift
    } else {
        Modifier::None
    }
}

fn press(memory: &mut Memory, code: u8, grey: bool) {
    let digit = keys::KEYPAD_DIGITS.iter().position(|&key| key == code);
    if let Some(digit) = digit.filter(|_| !grey && ALT.get(memory)) {
        let tens = memory.read8(ALT_NUMBER).wrapping_mul(10);
        return memory.write8(ALT_NUMBER, tens.wrapping_add(digit as u8));
    }
    let press = Press {
        code,
        grey,
        modifier: modifier(memory),
        caps_lock: CAPS_LOCK.get(memory),
        num_lock: NUM_LOCK.get(memory),
    };
    if let Some(key) = press.key() {
        if matches!(key.to_be_bytes(), [INSERT_KEY, 0 | PREFIX]) {
            toggle(memory, INSERT, true);
        }
        key_buffer::push(memory, key);
    }
}
