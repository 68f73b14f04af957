//! Job objects: a process and all that it starts, which end together.

use std::io;
use std::os::windows::io::{AsRawHandle, BorrowedHandle, OwnedHandle};
use std::ptr::{null, null_mut};
use std::time::Duration;

use windows_sys::Win32::System::JobObjects::{
    AssignProcessToJobObject, CreateJobObjectW, IsProcessInJob, JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION,
    JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE, JOBOBJECT_BASIC_ACCOUNTING_INFORMATION,
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION, JOBOBJECTINFOCLASS, JobObjectBasicAccountingInformation,
    JobObjectBasicProcessIdList, JobObjectExtendedLimitInformation, QueryInformationJobObject,
    SetInformationJobObject, TerminateJobObject,
};

use super::results::{checked, duration, owned};

const MOST_LISTED: usize = 512;

/// Its processes are killed when it is dropped, or when this process ends in any way. One that crashes shows no dialog.
pub struct Job(OwnedHandle);

/// Of all the processes that have been in a job.
pub struct Accounts {
    /// `None` where jobs keep no accounts, and perhaps before a process has begun to run.
    pub cpu: Option<Duration>,
    pub living: u32,
}

/// `JOBOBJECT_BASIC_PROCESS_ID_LIST`, with room.
#[repr(C)]
struct IdList {
    assigned: u32,
    listed: u32,
    ids: [usize; MOST_LISTED],
}

impl Job {
    pub fn new() -> io::Result<Self> {
        let mut limits = JOBOBJECT_EXTENDED_LIMIT_INFORMATION::default();
        limits.BasicLimitInformation.LimitFlags =
            JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION;
        let (class, size) = (JobObjectExtendedLimitInformation, size_of_val(&limits) as u32);
        // SAFETY: a job needs no attributes or name, and `limits` is of the type and size that the class asks for.
        unsafe {
            let job = owned(CreateJobObjectW(null(), null()))?;
            checked(SetInformationJobObject(job.as_raw_handle(), class, (&raw const limits).cast(), size))?;
            Ok(Self(job))
        }
    }

    pub fn add(&self, process: BorrowedHandle) -> io::Result<()> {
        // SAFETY: both handles are open.
        checked(unsafe { AssignProcessToJobObject(self.0.as_raw_handle(), process.as_raw_handle()) })
    }

    pub fn holds(&self, process: BorrowedHandle) -> bool {
        let mut holds = 0;
        // SAFETY: both handles are open, and the answer has its place.
        unsafe {
            IsProcessInJob(process.as_raw_handle(), self.0.as_raw_handle(), &mut holds) != 0 && holds != 0
        }
    }

    /// It does not wait for them to end.
    pub fn kill(&self, exit_code: u32) {
        // SAFETY: the handle is open.
        unsafe { TerminateJobObject(self.0.as_raw_handle(), exit_code) };
    }

    pub fn accounts(&self) -> Accounts {
        let mut read = JOBOBJECT_BASIC_ACCOUNTING_INFORMATION::default();
        self.query(JobObjectBasicAccountingInformation, &mut read);
        // The time goes up in steps of 16 ms, but no process starts without a page fault.
        let units = (read.TotalUserTime + read.TotalKernelTime) as u64;
        let cpu = (units > 0 || read.TotalPageFaultCount > 0).then(|| duration(units));
        Accounts { cpu, living: read.ActiveProcesses }
    }

    /// Of its living processes.
    pub fn ids(&self) -> Vec<u32> {
        let mut list = IdList { assigned: 0, listed: 0, ids: [0; MOST_LISTED] };
        self.query(JobObjectBasicProcessIdList, &mut list);
        list.ids.iter().take(list.listed as usize).map(|id| *id as u32).collect()
    }

    /// `answer` is plain numbers, which stay as they are if the call fails.
    fn query<T>(&self, class: JOBOBJECTINFOCLASS, answer: &mut T) {
        let (job, size) = (self.0.as_raw_handle(), size_of::<T>() as u32);
        // SAFETY: the call writes no more than `size` bytes.
        unsafe { QueryInformationJobObject(job, class, std::ptr::from_mut(answer).cast(), size, null_mut()) };
    }
}
