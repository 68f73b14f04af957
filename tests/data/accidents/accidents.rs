// Has the accident that its input names, and otherwise prints 5.
use std::hint::black_box;
use std::io::{Read, Write};

extern "C" {
    #[cfg(unix)]
    fn clock() -> i64;
    #[cfg(windows)]
    fn GetThreadTimes(thread: isize, start: &mut i64, end: &mut i64, kernel: &mut i64, user: &mut i64) -> i32;
}

#[cfg(windows)]
unsafe fn clock() -> i64 {
    let (mut kernel, mut user) = (0, 0);
    GetThreadTimes(-2, &mut 0, &mut 0, &mut kernel, &mut user);
    (kernel + user) / 10
}

fn spin(seconds: f64) {
    while (unsafe { clock() } as f64) < seconds * 1e6 {
        (0..100_000).for_each(|i| drop(black_box(i)));
    }
}

fn descend(depth: u32) -> u8 {
    let locals = black_box([0; 100]);
    if depth == 0 { 0 } else { descend(depth - 1) + black_box(&locals)[0] }
}

fn main() {
    if std::env::args().count() > 1 {
        return std::thread::sleep(std::time::Duration::from_secs(6));
    }
    let mut input = String::new();
    std::io::stdin().read_to_string(&mut input).unwrap();
    let (kind, rest) = input.split_once('\n').unwrap();
    match kind {
        "echo" => return print!("{rest}"),
        "blanks" => return println!("5 \n"),
        "unended" => return print!("5"),
        "silent" => return,
        "chatty" => (0..6000).for_each(|i| std::io::stderr().write_all(format!("{i:999}\n").as_bytes()).unwrap()),
        "deep" => drop(descend(200_000)),
        "untouched" => drop(black_box(vec![0u8; 400_000_000])),
        "half" => spin(0.5),
        "child" => drop(std::process::Command::new(std::env::args().next().unwrap()).arg("sleep").spawn().unwrap()),
        "loop" => spin(7.0),
        "sleep" => std::thread::sleep(std::time::Duration::from_secs(7)),
        "slow" => spin(1.3),
        "flood" => (0..200_000).for_each(|i| println!("{i:999}")),
        "grow" => drop(black_box(vec![1u8; 400 << 20])),
        "recursion" => drop(descend(100_000_000)),
        "crash" => println!("{}", 1 / black_box(0)),
        "prompt" => print!("Enter n: "),
        _ => {}
    }
    println!("5");
    match kind {
        "surplus" => println!("0"),
        "status" => std::process::exit(1),
        _ => {}
    }
}
