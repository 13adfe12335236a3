//! The grading sheets give full marks to correct solutions, however written, and catch wrong ones.

mod common;

use std::collections::BTreeMap;

use common::{Lab, project};

/// A procedure, its file, its points in the assignment, and bugs as (text, replacement).
type Procedure = (
    &'static str,
    &'static str,
    u8,
    &'static [(&'static str, &'static str)],
);

#[rustfmt::skip]
const HANOI: &[Procedure] = &[
    ("DrawScreen", "draw_screen", 10, &[
        ("mov     dx, [Tiers]", "mov dx, 4"),
        ("mov     dx, ROWS", "mov dx, ROWS - 1"),
        ("call    DrawCake", "inc word [Tiers]\ncall DrawCake\ndec word [Tiers]"),
    ]),
    ("ReDrawScreen", "redraw_screen", 3, &[
        ("call    DrawCake", "call DrawScreen"),
        ("mov     dx, [Moves]", "mov dx, [Moves]\ndec dx"),
    ]),
    ("ResetGame", "reset_game", 2, &[
        ("mov     word [Truck], 0", ""),
        ("shl     ax, cl", "shl al, cl"),
    ]),
    ("Distribute", "distribute", 3, &[
        ("call    RandomLocation", "call RandomLocation\nand bx, 2"),
        (".tier:\n        call    RandomLocation\n        shl     bx, 1", "call RandomLocation\nshl bx, 1\n.tier:"),
        ("mov     [Recept], ax", ""),
    ]),
    ("MoveTier", "move_tier", 5, &[
        ("ja      .refuse", ""),
        ("call    Beep", "inc word [Moves]\ncall Beep"),
        ("call    Beep", ""),
        ("inc     word [Moves]", "inc byte [Moves]"),
    ]),
    ("AutoSolve", "auto_solve", 12, &[
        // Right from a full stack, but it gathers the tiers at the bakery first.
        (".solve:", ".solve:\ncmp cx, 1\njne .go\ncmp di, 2\njne .go\npush di\nxor di, di\ncall AutoSolve\npop di\n.go:"),
        ("call    WaitForStep", "clc"),
        ("call    WaitForStep", "call ReadKey\nclc"),
    ]),
    ("MouseCtrl", "mouse_ctrl", 7, &[
        ("jnz     .held", ""),
        ("mov     ax, DO_MOVE", "mov ax, DO_MOVE\nxchg si, di"),
        ("mov     ax, cx", "mov ax, cx\ninc ax"),
    ]),
    ("Main", "main", 8, &[
        ("jae     .judge", "ja .judge"),
        ("mov     di, AT_RECEPT", "mov di, AT_TRUCK"),
        ("int     MOUSE_DRIVER", ""),
    ]),
];

#[rustfmt::skip]
const FIFTEEN: &[Procedure] = &[
    ("MouseControl", "mouse_control", 8, &[
        ("pop     cx", "pop bx"),
        ("call    ClickCommand", "dec cx\ncall ClickCommand"),
        ("jc      .idle", ""),
    ]),
    ("ResetBoard", "reset_board", 3, &[
        ("add     sp, [MovesPushed]\n", ""),
        ("call    UpdateScreen", ""),
    ]),
    ("Shuffle", "shuffle", 5, &[
        ("cmp     si, di\n        je      .pick", ""),
        ("push    di", "push si"),
        ("mov     di, [.saved_di]", ""),
    ]),
    ("MoveHole", "move_hole", 8, &[
        ("pop     bp", "pop di"),
        ("call    Delay", ""),
        ("call    FillRect", ""),
        ("mov     dx, MOVE_REFUSED", "mov dx, -1"),
    ]),
    ("DrawBoard", "draw_board", 4, &[
        ("mov     al, [Board + si]", "lea ax, [si + 1]\nand al, 15"),
        ("pop     dx", "pop cx"),
    ]),
    ("UpdateScreen", "update_screen", 4, &[
        ("mov     dx, [Moves]", "mov dl, [Moves]"),
        ("mov     cx, DELAY_WIDTH", "mov cx, 0"),
    ]),
    ("Delay", "delay", 1, &[
        ("mov     ch, [DelayC]", "mov ch, 3"),
        ("pop     cx", "pop ax"),
    ]),
    ("Random", "random", 3, &[
        ("adc     dx, 0", ""),
        ("mov     ax, [RandVal]", "mov ax, dx"),
    ]),
    ("AutoSolve", "auto_solve", 3, &[
        ("cmp     ax, UNDO_ONE", "cmp ax, UNDO_ALL"),
        ("inc     word [Moves]", ""),
    ]),
    ("DrawTile", "draw_tile", 3, &[
        ("mov     dx, TILE_HEIGHT", "mov dx, TILE_HEIGHT + 1"),
        ("pop     si", "pop dx"),
    ]),
    ("CheckMove", "check_move", 8, &[
        ("jne     .slide", ""),
        ("xor     dx, REVERSE", ""),
        ("jnz     .done", ""),
        ("mov     si, [.saved_si]", ""),
    ]),
];

const GAMES: [(&str, &[Procedure]); 2] = [("hanoi", HANOI), ("fifteen", FIFTEEN)];

/// What a sheet printed.
struct Marks {
    text: String,
    /// Points won and points on offer, by the procedure that each test names.
    by_procedure: BTreeMap<String, (f64, f64)>,
}

impl Marks {
    fn of(lab: &Lab, program: &str) -> Self {
        let run = lab.run(&[program, "-x", "grade.lab"]);
        let mut by_procedure = BTreeMap::<_, (f64, f64)>::new();
        for line in run.stdout.lines() {
            let Some(test) = line.strip_prefix("pass  ").or(line.strip_prefix("FAIL  ")) else {
                continue;
            };
            let (won, offered) = test.rsplit(' ').next().unwrap().split_once('/').unwrap();
            let sums = by_procedure
                .entry(test.split(':').next().unwrap().into())
                .or_default();
            sums.0 += won.parse::<f64>().unwrap();
            sums.1 += offered.parse::<f64>().unwrap();
        }
        let won: f64 = by_procedure.values().map(|sums| sums.0).sum();
        assert!(run.stdout.ends_with(&format!("score: {won}/50\n")), "{run}");
        let text = if won < 50.0 {
            run.exits(1)
        } else {
            run.succeeds()
        }
        .stdout;
        Self { text, by_procedure }
    }

    fn losers(&self) -> Vec<&str> {
        let lost = self
            .by_procedure
            .iter()
            .filter(|(_, (won, offered))| won < offered);
        lost.map(|(name, _)| name.as_str()).collect()
    }
}

struct Starter {
    game: &'static str,
    lab: Lab,
}

impl Starter {
    fn new(game: &'static str) -> Self {
        let lab = Lab::new();
        lab.run(&["--starter", game, "."]).exits(0);
        Self { game, lab }
    }

    fn with_source(self, file: &str, text: &str) -> Self {
        self.lab.write(&format!("{file}.asm"), text);
        self
    }

    fn with_other_solution(self, file: &str) -> Self {
        let solution = project(&format!("tests/solutions/{}/{file}.asm", self.game));
        self.with_source(file, &std::fs::read_to_string(solution).unwrap())
    }

    fn grade(&self) -> Marks {
        Marks::of(&self.lab, &format!("{}.asm", self.game))
    }

    /// Scrambles the game, plays a little and lets it solve itself, all through Main.
    fn play(&self) {
        let script = match self.game {
            "hanoi" => {
                "wait\nclick 45 2\nwait\ndrag 12 18 62 18\nwait\nclick 71 2
                repeat 30\nkey space\nend
                expect [Recept] == 11111b && [Moves] == 31"
            }
            _ => {
                "set byte [Delay] = 0C3h\nwait\nclick 34 37\nwait\nclick 65 12\nwait
                expect [MovesPushed] == 200 && [Moves] == 0
                click 14 10\nwait\nclick 44 19\nwait\nclick 65 15\nwait
                expect screen \"Solved!\""
            }
        };
        self.lab
            .script(&format!("{}.asm", self.game), script)
            .succeeds();
    }

    /// Grades the built-in image after some commands have changed it, which needs no NASM.
    fn grade_patched(&self, commands: &str) -> Marks {
        let sheet = format!("{commands}\n{}", self.lab.text("grade.lab"));
        Marks::of(
            self.lab.write("grade.lab", sheet),
            &format!("{}.com", self.game),
        )
    }
}

fn procedures() -> impl Iterator<Item = (&'static str, Procedure)> {
    GAMES
        .into_iter()
        .flat_map(|(game, all)| all.iter().map(move |&procedure| (game, procedure)))
}

#[test]
fn the_games_earn_each_procedure_s_points_in_the_assignment() {
    for (game, procedures) in GAMES {
        let marks = Starter::new(game).grade_patched("");
        let full =
            |&(name, _, points, _): &Procedure| (name.into(), (points.into(), points.into()));
        assert_eq!(
            marks.by_procedure,
            procedures.iter().map(full).collect(),
            "{}",
            marks.text
        );
    }
}

#[test]
fn a_crash_or_an_endless_loop_fails_only_its_own_tests() {
    // JMP $, CLI and HLT, and AAM 0, which divides by zero.
    let faults = "set word [CheckMove] = 0FEEBh
        set word [AutoSolve] = 0F4FAh
        set word [MouseControl] = 00D4h";
    let marks = Starter::new("fifteen").grade_patched(faults);
    assert_eq!(
        marks.losers(),
        ["AutoSolve", "CheckMove", "MouseControl"],
        "{}",
        marks.text
    );
    assert!(marks.text.ends_with("score: 31/50\n"), "{}", marks.text);
}

#[test]
#[ignore = "needs NASM"]
fn an_empty_body_earns_nothing() {
    for (game, (name, file, ..)) in procedures() {
        let marks = Starter::new(game)
            .with_source(file, &format!("{name}:\nret\n"))
            .grade();
        assert_eq!(marks.by_procedure[name].0, 0.0, "{name}\n{}", marks.text);
    }
}

#[test]
#[ignore = "needs NASM"]
fn a_subtle_bug_loses_points() {
    for (game, (name, file, _, bugs)) in procedures() {
        for (right, wrong) in bugs {
            let starter = Starter::new(game);
            let source = starter.lab.text(&format!("{file}.asm"));
            assert!(source.contains(right), "{name} has no `{right}`");
            let marks = starter
                .with_source(file, &source.replacen(right, wrong, 1))
                .grade();
            assert!(
                marks.losers().contains(&name),
                "{name} passes with `{wrong}` for `{right}`"
            );
        }
    }
}

#[test]
#[ignore = "needs NASM"]
fn any_one_procedure_can_be_written_another_way() {
    for (game, (name, file, ..)) in procedures() {
        let starter = Starter::new(game).with_other_solution(file);
        let marks = starter.grade();
        assert!(marks.losers().is_empty(), "{name}\n{}", marks.text);
        starter.play();
    }
}

#[test]
#[ignore = "needs NASM"]
fn all_procedures_can_be_written_another_way() {
    for (game, procedures) in GAMES {
        let files = procedures.iter().map(|procedure| procedure.1);
        let starter = files.fold(Starter::new(game), Starter::with_other_solution);
        let marks = starter.grade();
        assert!(marks.losers().is_empty(), "{}", marks.text);
        starter.play();
    }
}
