//! The few variables that programs and compilers inherit. The rest, `PYTHONUNBUFFERED` or
//! `RUST_BACKTRACE` for instance, would make a verdict depend on the shell that asked for it.

use std::ffi::{OsStr, OsString};

const RUNNING: [&str; 7] =
    ["PATH", "HOME", "LD_LIBRARY_PATH", "JAVA_HOME", "PYTHONPATH", "PYTHONHOME", "NODE_PATH"];

/// Each is a list of folders with headers.
pub const HEADER_PATHS: [&str; 3] = ["CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH"];

const BUILDING: [&str; 12] = [
    "LIBRARY_PATH",
    "PKG_CONFIG_PATH",
    "CC",
    "CXX",
    "CFLAGS",
    "CXXFLAGS",
    "CPPFLAGS",
    "LDFLAGS",
    "CARGO_HOME",
    "RUSTFLAGS",
    "GOROOT",
    "GOPATH",
];

pub fn entry(name: &str, value: impl AsRef<OsStr>) -> OsString {
    let mut entry = OsString::from(format!("{name}="));
    entry.push(value);
    entry
}

/// Sets `name`, in place of any value that it had.
pub fn set(environment: &mut Vec<OsString>, name: &str, value: impl AsRef<OsStr>) {
    unset(environment, name);
    environment.push(entry(name, value));
}

pub fn unset(environment: &mut Vec<OsString>, name: &str) {
    environment.retain(|entry| !entry.as_encoded_bytes().starts_with(format!("{name}=").as_bytes()));
}

fn inherited<'a>(names: impl IntoIterator<Item = &'a str>) -> Vec<OsString> {
    let entries = names.into_iter().filter_map(|name| Some(entry(name, std::env::var_os(name)?)));
    entries.chain(["LANG=C.UTF-8".into()]).collect()
}

pub fn for_running() -> Vec<OsString> {
    inherited(RUNNING)
}

pub fn for_building() -> Vec<OsString> {
    inherited(RUNNING.into_iter().chain(HEADER_PATHS).chain(BUILDING))
}
