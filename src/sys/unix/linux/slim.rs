//! Keeps a launcher's resident memory below that of the smallest program.
//!
//! Linux starts a program's peak at its parent's. Most of a launcher's would be code that it never
//! runs: touching one page of a file maps its neighbours too, up to 2 MiB of them, though never
//! past the edge of a mapping. So we cut our mappings into narrow strips.

use std::ffi::c_void;
use std::io::{self, Write};
use std::ops::Range;
use std::os::fd::AsRawFd;

use crate::sys::unix::process::{self, Pid};

/// Unoptimised code is spread over more pages.
const CODE_STRIP: usize = if cfg!(debug_assertions) { 8 << 10 } else { 16 << 10 };
const DATA_STRIP: usize = 64 << 10;

/// As `process::fork`, and the child stays small, whatever code it runs to `prepare` itself. Any step towards that may
/// fail, which costs only accuracy.
pub fn fork(prepare: impl FnOnce()) -> io::Result<Option<Pid>> {
    let code = cut_data();
    let child = process::fork()?;
    // Most strips are of code, and each would slow the fork and the parent's exit.
    if child.is_none() {
        let peak = std::fs::File::create("/proc/self/clear_refs");
        prepare();
        cut_code(&code);
        let _ = peak.and_then(|mut peak| peak.write_all(b"5"));
    }
    Ok(child)
}

/// Gives the ranges of code, which it leaves whole.
fn cut_data() -> Vec<Range<usize>> {
    let maps = std::fs::read_to_string("/proc/self/maps").unwrap_or_default();
    let mappings: Vec<_> = maps.lines().filter_map(file_mapping).collect();
    let mut code = Vec::new();
    for (index, (range, permissions)) in mappings.iter().enumerate() {
        let relocated = mappings
            .get(index + 1)
            .is_some_and(|next| next.1 == "rw-p" && next.0.start < range.end + DATA_STRIP);
        match *permissions {
            "r-xp" => code.push(range.clone()),
            "r--p" if relocated && range.len() > DATA_STRIP => {
                move_to_file(range);
                cut(range, CODE_STRIP);
            }
            "r--p" => cut(range, DATA_STRIP),
            _ => {}
        }
    }
    code
}

/// Also drops the pages of code that have been touched.
fn cut_code(code: &[Range<usize>]) {
    for range in code {
        cut(range, CODE_STRIP);
    }
    for range in code {
        // SAFETY: code is never written, so its pages come back from the file as they were.
        unsafe { libc::madvise(range.start as *mut c_void, range.len(), libc::MADV_DONTNEED) };
    }
}

fn file_mapping(line: &str) -> Option<(Range<usize>, &str)> {
    let mut fields = line.split(' ');
    let (start, end) = fields.next().filter(|_| line.contains('/'))?.split_once('-')?;
    Some((usize::from_str_radix(start, 16).ok()?..usize::from_str_radix(end, 16).ok()?, fields.next()?))
}

/// Neighbours with different advice cannot be one mapping.
fn cut(range: &Range<usize>, strip: usize) {
    for start in range.clone().step_by(2 * strip) {
        // SAFETY: this advice changes only how pages are read ahead.
        unsafe { libc::madvise(start as *mut c_void, strip.min(range.end - start), libc::MADV_RANDOM) };
    }
}

/// The tables that the loader has filled in are private pages, which a fork keeps. As a file's
/// pages they are resident only where touched.
fn move_to_file(range: &Range<usize>) {
    // `ulimit -f` holds for a file in memory too, and a write past it would end this process.
    if crate::sys::unix::system::file_size_limit() < range.len() as u64 {
        return;
    }
    let Ok(file) = rustix::fs::memfd_create(c"tables", rustix::fs::MemfdFlags::CLOEXEC) else { return };
    let mut file = std::fs::File::from(file);
    // SAFETY: the range is mapped, readable and never written, and is replaced in one step by a
    // read-only mapping of the same bytes.
    unsafe {
        if file.write_all(std::slice::from_raw_parts(range.start as *const u8, range.len())).is_ok() {
            let flags = libc::MAP_PRIVATE | libc::MAP_FIXED;
            libc::mmap(range.start as *mut c_void, range.len(), libc::PROT_READ, flags, file.as_raw_fd(), 0);
        }
    }
}
