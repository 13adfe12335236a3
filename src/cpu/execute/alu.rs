//! Sums, differences and logic with their flags. Operands and results fit their width.

use crate::cpu::Flag;
use crate::cpu::flags::Flags;
use crate::cpu::op::Condition;
use crate::cpu::registers::Width;

impl Flags {
    #[inline(always)]
    pub(super) fn add(&mut self, width: Width, a: u32, b: u32, carry: bool) -> u32 {
        let sum = u64::from(a) + u64::from(b) + u64::from(carry);
        let result = sum as u32;
        self.carry = sum >> width.bits() != 0;
        self.overflow = width.is_negative((a ^ result) & (b ^ result));
        self.set_adjust(a ^ b ^ result);
        self.set_result(width, result);
        result & width.mask()
    }

    #[inline(always)]
    pub(super) fn subtract(&mut self, width: Width, a: u32, b: u32, borrow: bool) -> u32 {
        let result = a.wrapping_sub(b).wrapping_sub(borrow.into());
        self.carry = u64::from(a) < u64::from(b) + u64::from(borrow);
        self.overflow = width.is_negative((a ^ b) & (a ^ result));
        self.set_adjust(a ^ b ^ result);
        self.set_result(width, result);
        result & width.mask()
    }

    #[inline(always)]
    pub(super) fn logic(&mut self, width: Width, result: u32) -> u32 {
        self.set_carry_and_overflow(false);
        self.set_adjust(0);
        self.set_result(width, result);
        result
    }

    #[inline(always)]
    pub(super) fn set_carry_and_overflow(&mut self, on: bool) {
        self.carry = on;
        self.overflow = on;
    }

    #[inline(always)]
    pub(super) fn satisfy(&self, condition: Condition) -> bool {
        let zero = self.get(Flag::Zero);
        let less = self.get(Flag::Sign) != self.overflow;
        match condition {
            Condition::None => true,
            Condition::o => self.overflow,
            Condition::no => !self.overflow,
            Condition::b => self.carry,
            Condition::ae => !self.carry,
            Condition::e => zero,
            Condition::ne => !zero,
            Condition::be => self.carry | zero,
            Condition::a => !(self.carry | zero),
            Condition::s => self.get(Flag::Sign),
            Condition::ns => !self.get(Flag::Sign),
            Condition::p => self.get(Flag::Parity),
            Condition::np => !self.get(Flag::Parity),
            Condition::l => less,
            Condition::ge => !less,
            Condition::le => less | zero,
            Condition::g => !(less | zero),
        }
    }
}
