//! The worked problem's solutions, against the figures known for all 66,066 boards.

use std::fs::File;
use std::process::Command;

use crate::folder::{Folder, repository};

/// The solutions that behave alike, the boards that they get wrong, the sum of their outputs, and how
/// the output's SHA-256 starts.
const FIGURES: [(&str, usize, u64, &str); 5] = [
    (
        "reference.rs accepted/backtrack.cpp accepted/backtrack.rs accepted/rooks.cpp accepted/rooks.rs accepted/fortress_fixed.rs",
        0,
        282_394,
        "5baf15975a9b728f",
    ),
    ("wrong_answer/fortress.cpp wrong_answer/fortress.rs", 16_457, 265_378, "0c8b82c5879cdfc9"),
    ("wrong_answer/upward_scan.cpp wrong_answer/upward_scan.rs", 32_286, 329_241, "546ea2fa2b87ba46"),
    ("wrong_answer/no_reset.rs", 66_032, 11_919_454, "a0a65de766501d0f"),
    ("wrong_answer/no_undo.rs", 65_962, 66_062, "e5ca4db613469e4b"),
];

fn every_board() -> String {
    let mut input = String::new();
    for n in 1..=4 {
        for walls in 0..1u32 << (n * n) {
            input += &format!("{n}\n");
            for cell in 0..n * n {
                input.push(if walls >> cell & 1 == 1 { 'X' } else { '.' });
                input.extend((cell % n == n - 1).then_some('\n'));
            }
        }
    }
    input + "0\n"
}

fn succeed(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn each_solution_gives_its_known_figures_on_every_board() {
    let folder = Folder::new();
    let digest = |name: &str| succeed(Command::new("sha256sum").arg(folder.path(name)))[..16].to_owned();
    folder.file("all.in", every_board());
    assert_eq!(digest("all.in"), "468a64acfa520abb");
    let (mut answers, binary) = (Vec::new(), folder.path("solution.exe"));
    for (names, wrong, sum, start) in FIGURES {
        for name in names.split(' ') {
            let compiler = if name.ends_with(".rs") { "rustc -O --edition 2021" } else { "g++ -O2" };
            let (tool, flags) = compiler.split_once(' ').unwrap();
            let source = repository("solutions").join(name);
            succeed(Command::new(tool).args(flags.split(' ')).arg(source).arg("-o").arg(&binary));
            let output = succeed(Command::new(&binary).stdin(File::open(folder.path("all.in")).unwrap()));
            let outputs: Vec<u64> = output.lines().map(|line| line.parse().unwrap()).collect();
            if answers.is_empty() {
                answers.clone_from(&outputs);
            }
            folder.file("all.out", output.replace("\r\n", "\n"));
            let differing = outputs.iter().zip(&answers).filter(|(output, answer)| output != answer).count();
            assert_eq!((differing, outputs.iter().sum(), &*digest("all.out")), (wrong, sum, start), "{name}");
        }
    }
}
