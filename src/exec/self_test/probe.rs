//! The program that the self-test runs, which is Blockhouse's own executable started again.
//!
//! It, or a child that it leaves behind, fills some memory and uses some CPU time. It prints that time, and crashes.

use std::ffi::OsString;
use std::fs::File;
use std::hint::black_box;
use std::io::{self, BufRead, BufReader, Write};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use crate::sys;
use crate::units::Bytes;

const PROBE: &str = "--self-test-probe";
const CHILD: &str = "--self-test-child";

/// A file in the working folder that is locked for as long as the child lives.
pub const LOCK: &str = "lock";
/// Each process ends by itself after this long at the latest.
pub const LONGEST: Duration = Duration::from_secs(20);

#[derive(Clone, Copy)]
pub struct Load {
    pub in_child: bool,
    pub cpu: Duration,
    /// What it fills. It reserves twice as much again, and leaves that untouched.
    pub memory: Bytes,
    /// Before the crash, for a measure that is sampled to see it all.
    pub pause: Duration,
}

impl Load {
    pub fn arguments(self) -> [OsString; 5] {
        let numbers =
            [self.in_child.into(), self.cpu.as_micros(), self.memory.0.into(), self.pause.as_micros()];
        let [in_child, cpu, memory, pause] = numbers.map(|number| number.to_string().into());
        [PROBE.into(), in_child, cpu, memory, pause]
    }
}

pub fn read_time(line: &[u8]) -> Option<Duration> {
    str::from_utf8(line).ok()?.trim().parse().ok().map(Duration::from_micros)
}

pub fn act_if_asked() -> Option<u8> {
    let mut arguments = std::env::args_os().skip(1);
    let role = arguments.next().filter(|role| role == PROBE || role == CHILD)?;
    let numbers: Vec<u64> = arguments.map(|word| word.to_str()?.parse().ok()).collect::<Option<_>>()?;
    let [in_child, cpu, memory, pause] = numbers[..] else { return None };
    let [cpu, pause] = [cpu, pause].map(Duration::from_micros);
    let load = Load { in_child: in_child > 0, cpu, memory: Bytes(memory), pause };
    Some(if role == PROBE { probe(load) } else { child(load) }.is_err().into())
}

fn probe(load: Load) -> io::Result<()> {
    let (mut line, mut held) = (Vec::new(), None);
    if load.in_child {
        let mut command = Command::new(std::env::current_exe()?);
        let child = command.arg(CHILD).args(&load.arguments()[1..]).stdout(Stdio::piped()).spawn()?;
        BufReader::new(child.stdout.ok_or(io::ErrorKind::BrokenPipe)?).read_until(b'\n', &mut line)?;
    } else {
        held = Some(work(load));
    }
    print_time(read_time(&line).unwrap_or_default())?;
    std::thread::sleep(load.pause);
    black_box(held);
    sys::crash()
}

fn child(load: Load) -> io::Result<()> {
    let lock = File::create(LOCK)?;
    let _ = lock.lock();
    let held = work(load);
    print_time(Duration::ZERO)?;
    std::thread::sleep(LONGEST);
    black_box(held);
    Ok(())
}

fn work(Load { cpu, memory, .. }: Load) -> [Vec<u8>; 2] {
    let held = black_box([vec![1; memory.0 as usize], Vec::with_capacity(2 * memory.0 as usize)]);
    let began = Instant::now();
    while sys::own_cpu_time() < cpu && began.elapsed() < LONGEST / 4 {
        (0..10_000).for_each(|number| _ = black_box(number));
    }
    held
}

fn print_time(of_child: Duration) -> io::Result<()> {
    writeln!(io::stdout(), "{}", (sys::own_cpu_time() + of_child).as_micros())
}
