//! Starting a process in a job, and looking at processes and threads.

use std::io;
use std::os::windows::io::{AsHandle, AsRawHandle, BorrowedHandle, OwnedHandle};
use std::os::windows::process::CommandExt;
use std::process::{Child, Command};
use std::time::Duration;

use windows_sys::Win32::Foundation::{HANDLE, RtlNtStatusToDosError};
use windows_sys::Win32::System::Console::GetConsoleCP;
use windows_sys::Win32::System::Diagnostics::ToolHelp::{
    CreateToolhelp32Snapshot, TH32CS_SNAPTHREAD, THREADENTRY32, Thread32First, Thread32Next,
};
use windows_sys::Win32::System::ProcessStatus::{GetProcessMemoryInfo, PROCESS_MEMORY_COUNTERS};
use windows_sys::Win32::System::Threading::{
    CREATE_NEW_PROCESS_GROUP, CREATE_NO_WINDOW, CREATE_SUSPENDED, GetThreadTimes, OpenProcess, OpenThread,
    PROCESS_QUERY_INFORMATION, PROCESS_SYNCHRONIZE, PROCESS_VM_READ, THREAD_QUERY_INFORMATION,
};

use super::job::Job;
use super::results::{cpu_time, owned};
use crate::units::Bytes;

// The standard library keeps the first thread's handle to itself, and finding it means listing every thread there is.
#[link(name = "ntdll")]
unsafe extern "system" {
    fn NtResumeProcess(process: HANDLE) -> i32;
}

/// The process runs nothing until it is resumed, so all that it starts is in the job too. It does not hear our Ctrl-C.
pub fn start_suspended(command: &mut Command, job: &Job) -> io::Result<Child> {
    // A console of its own takes longer to start than most programs do. With none to share, it would get a window.
    // SAFETY: the call only asks.
    let window = if unsafe { GetConsoleCP() } == 0 { CREATE_NO_WINDOW } else { 0 };
    let mut child = command.creation_flags(CREATE_SUSPENDED | CREATE_NEW_PROCESS_GROUP | window).spawn()?;
    job.add(child.as_handle()).inspect_err(|_| drop(child.kill()))?;
    Ok(child)
}

pub fn resume(process: BorrowedHandle) -> io::Result<()> {
    // SAFETY: the handle is open, and any status can be translated.
    unsafe {
        match NtResumeProcess(process.as_raw_handle()) {
            0.. => Ok(()),
            status => Err(io::Error::from_raw_os_error(RtlNtStatusToDosError(status) as i32)),
        }
    }
}

/// To measure it and to wait for it. While the handle is open, its id is given to no other.
pub fn open(id: u32) -> io::Result<OwnedHandle> {
    // SAFETY: the call makes a handle, or fails.
    unsafe { owned(OpenProcess(PROCESS_QUERY_INFORMATION | PROCESS_VM_READ | PROCESS_SYNCHRONIZE, 0, id)) }
}

/// The most that it has had resident.
pub fn peak_memory(process: BorrowedHandle) -> Bytes {
    let mut read = PROCESS_MEMORY_COUNTERS::default();
    // SAFETY: the handle is open, and the size is that of `read`.
    unsafe { GetProcessMemoryInfo(process.as_raw_handle(), &mut read, size_of_val(&read) as u32) };
    Bytes(read.PeakWorkingSetSize as u64)
}

/// The ids of the threads of the processes that are `wanted`. It is slow: it goes through every thread there is.
pub fn threads(wanted: impl Fn(u32) -> bool) -> Vec<u32> {
    let (mut entry, mut ids) = (THREADENTRY32::default(), Vec::new());
    entry.dwSize = size_of_val(&entry) as u32;
    // SAFETY: the list is open while it is read, and `entry` gives its own size.
    unsafe {
        let Ok(list) = owned(CreateToolhelp32Snapshot(TH32CS_SNAPTHREAD, 0)) else { return ids };
        let mut has_entry = Thread32First(list.as_raw_handle(), &mut entry);
        while has_entry != 0 {
            ids.extend(wanted(entry.th32OwnerProcessID).then_some(entry.th32ThreadID));
            has_entry = Thread32Next(list.as_raw_handle(), &mut entry);
        }
    }
    ids
}

pub struct Thread(OwnedHandle);

impl Thread {
    pub fn open(id: u32) -> io::Result<Self> {
        // SAFETY: the call makes a handle, or fails.
        unsafe { owned(OpenThread(THREAD_QUERY_INFORMATION, 0, id)) }.map(Self)
    }

    /// Also once it has ended.
    pub fn cpu(&self) -> Duration {
        // SAFETY: the handle is open, and each time has its place.
        cpu_time(|[a, b, c, d]| unsafe { GetThreadTimes(self.0.as_raw_handle(), a, b, c, d) })
    }
}
