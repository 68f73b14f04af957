//! The running processes, and what they use, as macOS tells it. It takes the place of `tree`.

use std::ffi::c_int;
use std::mem::MaybeUninit;
use std::time::Duration;

use super::process::Pid;
use crate::units::Bytes;

/// One look at one process.
#[derive(Debug, Clone, PartialEq)]
pub struct Process {
    pub pid: Pid,
    pub parent: Pid,
    /// With that of the children that it has waited for.
    pub cpu: Duration,
    pub threads: u64,
    pub resident: Bytes,
    is_busy: bool,
}

impl Process {
    /// `None` also for one that has ended and is not yet reaped.
    pub fn read(pid: Pid) -> Option<Self> {
        let mut usage = MaybeUninit::<libc::rusage_info_v2>::zeroed();
        // SAFETY: each call is given the structure that its flavour fills, and those hold only numbers.
        let (all, usage) = unsafe {
            let mut all = MaybeUninit::<libc::proc_taskallinfo>::zeroed();
            let size = size_of_val(&all) as c_int;
            if libc::proc_pidinfo(pid, libc::PROC_PIDTASKALLINFO, 0, all.as_mut_ptr().cast(), size) != size
                || libc::proc_pid_rusage(pid, libc::RUSAGE_INFO_V2, usage.as_mut_ptr().cast()) != 0
            {
                return None;
            }
            (all.assume_init(), usage.assume_init())
        };
        let own = usage.ri_user_time + usage.ri_system_time;
        Some(Self {
            pid,
            parent: all.pbsd.pbi_ppid as Pid,
            cpu: duration(own + usage.ri_child_user_time + usage.ri_child_system_time),
            threads: all.ptinfo.pti_threadnum as u64,
            // The footprint also counts the pages that the system has compressed.
            resident: Bytes(usage.ri_resident_size.max(usage.ri_phys_footprint)),
            is_busy: all.ptinfo.pti_numrunning > 0,
        })
    }

    /// Whether a thread is running, or waiting for a processor.
    pub fn is_busy(&self) -> bool {
        self.is_busy
    }

    pub fn has_ended(&self) -> bool {
        self.threads == 0
    }

    /// Not known here.
    pub fn stack(&self) -> Option<Bytes> {
        None
    }

    /// Not known here.
    pub fn share(&self) -> Option<Bytes> {
        None
    }

    /// Not known here. Only the sandbox asks.
    pub fn deleted_files(&self) -> Bytes {
        Bytes(0)
    }
}

pub fn all_ids() -> Vec<Pid> {
    // SAFETY: with no buffer the call only counts.
    let count = unsafe { libc::proc_listallpids(std::ptr::null_mut(), 0) };
    // More may start meanwhile.
    let mut ids: Vec<Pid> = vec![0; count.max(0) as usize + 256];
    // SAFETY: the size, in bytes, is the buffer's own.
    let count = unsafe { libc::proc_listallpids(ids.as_mut_ptr().cast(), size_of_val(&ids[..]) as c_int) };
    ids.truncate(count.max(0) as usize);
    ids
}

/// The kernel counts in ticks of its own clock, which on Apple's processors are not nanoseconds.
fn duration(ticks: u64) -> Duration {
    unsafe extern "C" {
        fn mach_timebase_info(ratio: *mut [u32; 2]) -> c_int;
    }
    let mut ratio = [1, 1];
    // SAFETY: the call fills in a numerator and a denominator, of 32 bits each.
    unsafe { mach_timebase_info(&mut ratio) };
    Duration::from_nanos((u128::from(ticks) * u128::from(ratio[0]) / u128::from(ratio[1].max(1))) as u64)
}
