//! Pipes of which our end never blocks. Only a named pipe can be so, and the program's end is an ordinary one.

use std::fs::File;
use std::io;
use std::os::windows::fs::OpenOptionsExt;
use std::os::windows::io::{AsHandle, AsRawHandle, BorrowedHandle, OwnedHandle};
use std::ptr::{NonNull, null, null_mut};

use windows_sys::Win32::Foundation::{
    ERROR_BROKEN_PIPE, ERROR_IO_INCOMPLETE, ERROR_IO_PENDING, ERROR_NO_DATA, GENERIC_READ, GENERIC_WRITE,
};
use windows_sys::Win32::Storage::FileSystem::{
    FILE_FLAG_FIRST_PIPE_INSTANCE, FILE_FLAG_OVERLAPPED, FILE_READ_ATTRIBUTES, FILE_WRITE_ATTRIBUTES,
    PIPE_ACCESS_INBOUND, PIPE_ACCESS_OUTBOUND, ReadFile, WriteFile,
};
use windows_sys::Win32::System::IO::{CancelIoEx, GetOverlappedResult, OVERLAPPED};
use windows_sys::Win32::System::Pipes::{CreateNamedPipeW, PIPE_REJECT_REMOTE_CLIENTS};

use super::results::{checked, owned};
use super::waiting;

/// What a pipe holds, and the most that one transfer moves.
const CAPACITY: usize = 256 << 10;

/// What the system uses until a transfer has ended.
struct Transfer {
    overlapped: OVERLAPPED,
    bytes: [u8; CAPACITY],
}

/// Our end. It has at most one transfer under way.
pub struct PipeEnd {
    pipe: OwnedHandle,
    event: OwnedHandle,
    transfer: NonNull<Transfer>,
    is_under_way: bool,
}

/// `BrokenPipe` if the other end is closed, and `None` for a transfer that goes on.
fn ended<T>(result: io::Result<T>) -> io::Result<Option<T>> {
    result.map(Some).or_else(|error| match error.raw_os_error().map(i32::cast_unsigned) {
        Some(ERROR_IO_PENDING | ERROR_IO_INCOMPLETE) => Ok(None),
        Some(ERROR_BROKEN_PIPE | ERROR_NO_DATA) => Err(io::ErrorKind::BrokenPipe.into()),
        _ => Err(error),
    })
}

impl PipeEnd {
    /// Ours to read, and the program's end.
    pub fn reading() -> io::Result<(Self, OwnedHandle)> {
        Self::new(PIPE_ACCESS_INBOUND, GENERIC_WRITE | FILE_READ_ATTRIBUTES)
    }

    pub fn writing() -> io::Result<(Self, OwnedHandle)> {
        Self::new(PIPE_ACCESS_OUTBOUND, GENERIC_READ | FILE_WRITE_ATTRIBUTES)
    }

    fn new(direction: u32, their_access: u32) -> io::Result<(Self, OwnedHandle)> {
        let name = format!(
            r"\\.\pipe\blockhouse-{:x}",
            getrandom::u64().map_err(|it| io::Error::other(it.to_string()))?
        );
        let wide: Vec<u16> = name.encode_utf16().chain([0]).collect();
        let (mode, size) =
            (direction | FILE_FLAG_OVERLAPPED | FILE_FLAG_FIRST_PIPE_INSTANCE, CAPACITY as u32);
        // SAFETY: the name ends in a zero, and the call makes a handle or fails.
        let pipe = unsafe {
            owned(CreateNamedPipeW(
                wide.as_ptr(),
                mode,
                PIPE_REJECT_REMOTE_CLIENTS,
                1,
                size,
                size,
                0,
                null(),
            ))?
        };
        let (theirs, event) = (File::options().access_mode(their_access).open(name)?, waiting::event()?);
        // Its bytes are read only where a transfer has written them.
        let transfer = NonNull::from(Box::leak(Box::<Transfer>::new_uninit())).cast();
        Ok((Self { pipe, event, transfer, is_under_way: false }, theirs.into()))
    }

    /// Ready unless a transfer is still going on.
    pub fn idle(&self) -> BorrowedHandle<'_> {
        self.event.as_handle()
    }

    /// What has come, or `None` if nothing has yet.
    pub fn read(&mut self) -> io::Result<Option<&[u8]>> {
        let count = self.advance(None)?;
        // SAFETY: the transfer has written so many bytes, and no other begins while they are borrowed.
        Ok(count.map(|count| unsafe { std::slice::from_raw_parts(self.parts().1, count) }))
    }

    /// How many of `bytes` have gone in. After `None` the same bytes are still on their way, and are offered again.
    pub fn write(&mut self, bytes: &[u8]) -> io::Result<Option<usize>> {
        self.advance(Some(&bytes[..bytes.len().min(CAPACITY)]))
    }

    fn parts(&self) -> (*mut OVERLAPPED, *mut u8) {
        let transfer = self.transfer.as_ptr();
        // SAFETY: it lives as long as `self`, and no reference is made.
        unsafe { (&raw mut (*transfer).overlapped, (&raw mut (*transfer).bytes).cast()) }
    }

    /// Begins a transfer if none is under way, and gives its length if it has ended.
    fn advance(&mut self, to_write: Option<&[u8]>) -> io::Result<Option<usize>> {
        let (pipe, (overlapped, buffer)) = (self.pipe.as_raw_handle(), self.parts());
        if !self.is_under_way {
            // SAFETY: the system is not using the transfer, which then stays in place until it has ended: see `drop`.
            ended(checked(unsafe {
                overlapped.write(OVERLAPPED { hEvent: self.event.as_raw_handle(), ..OVERLAPPED::default() });
                match to_write {
                    Some(bytes) => {
                        buffer.copy_from_nonoverlapping(bytes.as_ptr(), bytes.len());
                        WriteFile(pipe, buffer, bytes.len() as u32, null_mut(), overlapped)
                    }
                    None => ReadFile(pipe, buffer, CAPACITY as u32, null_mut(), overlapped),
                }
            }))?;
        }
        let mut count = 0;
        // SAFETY: a transfer has begun with `overlapped`.
        let result = ended(checked(unsafe { GetOverlappedResult(pipe, overlapped, &mut count, 0) }));
        self.is_under_way = matches!(result, Ok(None));
        Ok(result?.map(|()| count as usize))
    }
}

impl Drop for PipeEnd {
    fn drop(&mut self) {
        let (pipe, (overlapped, _)) = (self.pipe.as_raw_handle(), self.parts());
        // SAFETY: the transfer is freed only once the system has done with it, and as the type that it was made as.
        unsafe {
            if self.is_under_way {
                CancelIoEx(pipe, overlapped);
                GetOverlappedResult(pipe, overlapped, &mut 0, 1);
            }
            drop(Box::from_raw(self.transfer.cast::<std::mem::MaybeUninit<Transfer>>().as_ptr()));
        }
    }
}
