use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::super::{data, date_time};
use super::Pc;
use crate::cpu::Reg16::{BP, DI, SI};
use crate::hardware::{Button, Input};

fn word(random: &mut ChaCha8Rng) -> u16 {
    let mut byte = || match random.random_range(0..4) {
        0 => [0, 0x7F, 0x80, 0xFF][random.random_range(0..4)],
        1 => random.random(),
        _ => random.random_range(0..0x15),
    };
    u16::from_le_bytes([byte(), byte()])
}

#[test]
fn any_call_over_any_bios_data_pays_for_its_writes_and_leaves_a_whole_picture() {
    let random = &mut ChaCha8Rng::seed_from_u64(86);
    let mut pc = Pc::new();
    for turn in 0..20_000 {
        pc.board
            .memory
            .write16(data::at(random.random_range(0x10..0xA0)), word(random));
        for register in [SI, DI, BP] {
            pc.board.cpu.set16(register, word(random));
        }
        let traps = [
            0x08, 0x09, 0x10, 0x10, 0x10, 0x15, 0x16, 0x1A, 0x33, 0x33, 0x70, 0x74,
        ];
        let trap = traps[random.random_range(0..traps.len())];
        let mut values = [(); 4].map(|()| word(random));
        match trap {
            0x33 => values[0] = random.random_range(0..0x34),
            // Long strings are slow, and no different from short ones.
            0x10 if matches!(values[0] >> 8, 0x09 | 0x0A | 0x13) => values[2] %= 300,
            _ => {}
        }
        let start = pc.board.cpu.cycles;
        pc.int(trap, values);
        assert!(pc.board.memory.journal().len() as u64 <= 64 + pc.board.cpu.cycles - start);

        if turn % 50 == 0 {
            pc.accept(Input::MouseMove {
                x: word(random),
                y: word(random),
            });
            pc.accept(Input::MouseButton {
                button: Button::Left,
                down: random.random(),
            });
            date_time(&mut pc.board.guest());
            let (columns, rows) = pc.picture().grid();
            assert!(columns > 0 && rows > 0);
        }
    }
}
