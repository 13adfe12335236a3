//! The ring of typed keys. Each is a word: scan code above, character below.

use super::data::{KEY_BUFFER_END, KEY_BUFFER_START, KEY_HEAD, KEY_TAIL, at};
use super::key_codes;
use crate::hardware::Memory;
use crate::services::Guest;

const START: u16 = 0x1E;
const END: u16 = 0x3E;

pub(super) fn boot(memory: &mut Memory) {
    for pointer in [KEY_HEAD, KEY_TAIL, KEY_BUFFER_START] {
        memory.write16(pointer, START);
    }
    memory.write16(KEY_BUFFER_END, END);
}

fn after(memory: &Memory, slot: u16) -> u16 {
    match slot.wrapping_add(2) {
        next if next < memory.read16(KEY_BUFFER_END) => next,
        _ => memory.read16(KEY_BUFFER_START),
    }
}

/// False if the ring is full.
pub(super) fn push(memory: &mut Memory, key: u16) -> bool {
    let tail = memory.read16(KEY_TAIL);
    let next = after(memory, tail);
    let room = next != memory.read16(KEY_HEAD);
    if room {
        memory.write16(at(tail), key);
        memory.write16(KEY_TAIL, next);
    }
    room
}

pub(super) fn front(memory: &Memory) -> Option<u16> {
    let head = memory.read16(KEY_HEAD);
    (head != memory.read16(KEY_TAIL)).then(|| memory.read16(at(head)))
}

pub(super) fn pop(memory: &mut Memory) -> Option<u16> {
    let key = front(memory)?;
    memory.write16(KEY_HEAD, after(memory, memory.read16(KEY_HEAD)));
    Some(key)
}

/// The next key as DOS sees it: a key without a character has zero below. Ctrl-Break is 0000h.
pub fn peek_key(guest: &Guest) -> Option<u16> {
    front(guest.memory).map(key_codes::for_dos)
}

pub fn has_unread_key(memory: &Memory) -> bool {
    front(memory).is_some()
}

pub fn take_key(guest: &mut Guest) -> Option<u16> {
    pop(guest.memory).map(key_codes::for_dos)
}

pub fn flush_keys(guest: &mut Guest) {
    guest
        .memory
        .write16(KEY_HEAD, guest.memory.read16(KEY_TAIL));
}
