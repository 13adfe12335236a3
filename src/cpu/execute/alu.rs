//! Sums, differences and logic with their flags. Operands and results fit their width.

use crate::cpu::Flag;
use crate::cpu::flags::Flags;
use crate::cpu::op::Condition;
use crate::cpu::registers::Width;

/// Whether `a`, `b` and a carry leave the unsigned and the signed range. Asking the host's own
/// types lets it answer from its own flags.
macro_rules! at_width {
    ($width:expr, $($rest:tt)*) => {
        match $width {
            Width::Byte => leaves_range!(u8, i8, $($rest)*),
            Width::Word => leaves_range!(u16, i16, $($rest)*),
            Width::Double => leaves_range!(u32, i32, $($rest)*),
        }
    };
}

macro_rules! leaves_range {
    ($unsigned:ty, $signed:ty, $method:ident, $a:expr, $b:expr, $carry:expr) => {
        (
            leaves_range!($unsigned, $method, $a, $b, $carry),
            leaves_range!($signed, $method, $a, $b, $carry),
        )
    };
    ($type:ty, $method:ident, $a:expr, $b:expr, $carry:expr) => {{
        let (partial, first) = ($a as $type).$method($b as $type);
        first != partial.$method($carry.into()).1
    }};
}

impl Flags {
    #[inline(always)]
    pub(super) fn add(&mut self, width: Width, a: u32, b: u32, carry: bool) -> u32 {
        let result = a.wrapping_add(b).wrapping_add(carry.into());
        (self.carry, self.overflow) = at_width!(width, overflowing_add, a, b, carry);
        self.set_adjust(a ^ b ^ result);
        self.set_result(width, result);
        result & width.mask()
    }

    #[inline(always)]
    pub(super) fn subtract(&mut self, width: Width, a: u32, b: u32, borrow: bool) -> u32 {
        let result = a.wrapping_sub(b).wrapping_sub(borrow.into());
        (self.carry, self.overflow) = at_width!(width, overflowing_sub, a, b, borrow);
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
