//! Address randomisation, on which the output of a program with a stray pointer or an unset variable depends.

/// Turns it off for all that this thread goes on to start, unless the system does not allow that.
pub fn fix() {
    #[cfg(target_os = "linux")]
    // SAFETY: plain system calls, of which the first only asks.
    unsafe {
        let current = libc::personality(0xffff_ffff);
        if current >= 0 {
            libc::personality((current | libc::ADDR_NO_RANDOMIZE) as libc::c_ulong);
        }
    }
}
