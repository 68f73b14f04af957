//! What lies in a launcher's private folder.

use std::ffi::OsString;
use std::path::Path;

/// The working folder, and a contained program's temporary one.
pub const WORK: &str = "work";
pub const TEMPORARY: &str = "tmp";

/// The variables that lead a contained program, which works in `folder`, to the other folders that it may write to.
/// What it caches lasts as long as its launcher.
pub fn contained_environment(folder: &Path) -> [OsString; 2] {
    [("TMPDIR=", TEMPORARY), ("XDG_CACHE_HOME=", "cache")]
        .map(|(start, name)| OsString::from_iter([start.as_ref(), folder.with_file_name(name).as_os_str()]))
}
