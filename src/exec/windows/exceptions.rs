//! What an exit code means. Windows has no signals: a program that crashes ends with the code of its exception.

use crate::exec::execution::{CrashCause, Exit};

/// The code that we give to the processes that we kill.
pub const KILLED: u32 = 0xE0B1_0C09;

/// The C library's `abort` ends with the status 3, and only these words tell that from `return 3`.
const WORDS_OF_ABORT: [&str; 4] =
    ["terminate called", "Assertion ", "requested the Runtime to terminate", "rror: attempt to "];

pub fn exit_of(code: u32, stderr: &[u8]) -> Exit {
    let says = |words: &&str| memchr::memmem::find(stderr, words.as_bytes()).is_some();
    Exit::Crash(match code {
        KILLED => CrashCause::Killed,
        // An access violation, a guard page, and an array's bounds.
        0xC000_0005 | 0x8000_0001 | 0xC000_008C => CrashCause::BadAccess,
        0xC000_00FD => CrashCause::StackOverflow,
        // A page that could not be read, and a misaligned address.
        0xC000_0006 | 0x8000_0002 => CrashCause::BusError,
        0xC000_008D..=0xC000_0095 => CrashCause::Arithmetic,
        // Also a privileged one, and a breakpoint.
        0xC000_001D | 0xC000_0096 | 0x8000_0003 => CrashCause::IllegalInstruction,
        // Failing fast, a damaged heap, an assertion, a fatal exit, and a C++ exception of Microsoft's or GCC's.
        0xC000_0409 | 0xC000_0374 | 0xC000_0420 | 0x4000_0015 | 0xE06D_7363 | 0x2047_4343 => {
            CrashCause::Abort
        }
        3 if WORDS_OF_ABORT.iter().any(says) => CrashCause::Abort,
        0xC000_0000..=0xC000_FFFF => CrashCause::Exception(code),
        _ => return Exit::Code(code.cast_signed()),
    })
}

/// Why a process that ended with `code` never reached its first line, if so.
pub fn loading_failure(code: u32) -> Option<&'static str> {
    match code {
        0xC000_0135 => Some("a DLL that it needs was not found"),
        0xC000_0138 | 0xC000_0139 | 0xC000_007B => {
            Some("a DLL that it found is not the one that it was built for")
        }
        0xC000_0142 => Some("a DLL that it needs could not start"),
        _ => None,
    }
}
