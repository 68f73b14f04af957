//! The header of a program's file, in the PE format. It alone says how much stack the program gets.

use std::fs::File;
use std::io;
use std::os::windows::fs::FileExt;
use std::path::Path;

use super::results::when_free;
use crate::units::Bytes;

/// Where the header's fields lie, from its signature on.
const CHARACTERISTICS: u64 = 22;
const MAGIC: u64 = 24;
const STACK_RESERVE: u64 = 96;

const LARGE_ADDRESS_AWARE: u16 = 0x20;
const MAGIC_OF_64_BITS: u16 = 0x20b;

fn field<const SIZE: usize>(file: &File, at: u64) -> Option<[u8; SIZE]> {
    let mut bytes = [0; SIZE];
    (file.seek_read(&mut bytes, at).ok()? == SIZE).then_some(bytes)
}

/// Where it starts, if the file has one.
pub fn header_of(file: &File) -> Option<u64> {
    field(file, 0).filter(|start| start == b"MZ")?;
    let at = u32::from_le_bytes(field(file, 0x3c)?).into();
    field(file, at).filter(|signature| signature == b"PE\0\0").map(|_| at)
}

/// Has `program` start with a stack of at least `size`, which is under 4 GiB, as its linker could have. Only what is
/// used of it takes memory. A 32-bit program also gets 4 GiB of addresses in place of 2, to make up for it.
pub fn reserve_stack(program: &Path, size: Bytes) -> io::Result<()> {
    let file = when_free(|| File::options().read(true).write(true).open(program))?;
    let Some(header) = header_of(&file) else { return Ok(()) };
    let short = |at| field(&file, header + at).map_or(0, u16::from_le_bytes);
    let width = if short(MAGIC) == MAGIC_OF_64_BITS { 8 } else { 4 };
    let mut reserved = field(&file, header + STACK_RESERVE).unwrap_or([0; 8]);
    reserved[width..].fill(0);
    if u64::from_le_bytes(reserved) < size.0 {
        file.seek_write(&size.0.to_le_bytes()[..width], header + STACK_RESERVE)?;
        file.seek_write(
            &(short(CHARACTERISTICS) | LARGE_ADDRESS_AWARE).to_le_bytes(),
            header + CHARACTERISTICS,
        )?;
    }
    Ok(())
}
