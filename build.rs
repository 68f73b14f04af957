//! Makes what the binary embeds: the repository's own problem, for `blockhouse init --example`, and the code that
//! it links or loads into other programs.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

const PARTS: [&str; 3] = ["blockhouse.toml", "cases", "solutions"];
const STACK: usize = 8 << 20;

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=build.rs");
    // `cargo run --release -- run` must not rebuild Blockhouse whenever a solution is edited.
    if env::var("PROFILE").as_deref() != Ok("release") {
        PARTS.iter().for_each(|part| println!("cargo::rerun-if-changed={part}"));
    }
    let mut entries = Vec::new();
    PARTS.iter().try_for_each(|part| collect(Path::new(part), &mut entries))?;
    entries.sort();
    let out = PathBuf::from(env::var_os("OUT_DIR").unwrap_or_default());
    fs::write(out.join("example.rs"), format!("&[\n{}]", entries.concat()))?;
    // The main thread gets the stack that it has on other systems.
    match env::var("TARGET").unwrap_or_default().split_once("-windows-") {
        Some((_, "msvc")) => println!("cargo::rustc-link-arg-bins=/STACK:{STACK}"),
        Some(_) => println!("cargo::rustc-link-arg-bins=-Wl,--stack,{STACK}"),
        None => {}
    }
    native_code(&out)
}

/// Writes the fork server's object file and Python's persistent module. Each is empty where it could not work.
fn native_code(out: &Path) -> io::Result<()> {
    const SERVER: &str = "src/toolchain/fork_server.c";
    const PERSISTENT: &str = "src/exec/unix/linux/persistent.c";
    for source in [SERVER, PERSISTENT, "src/exec/unix/linux/system_call.h"] {
        println!("cargo::rerun-if-changed={source}");
    }
    let (object, module) = (out.join("fork_server.o"), out.join("persistent.so"));
    [&object, &module].iter().try_for_each(|file| fs::write(file, ""))?;
    let target = |part: &str| env::var(format!("CARGO_CFG_TARGET_{part}")).unwrap_or_default();
    if target("OS") != "linux" || !["x86_64", "aarch64"].contains(&target("ARCH").as_str()) {
        return Ok(());
    }
    let mut build = cc::Build::new();
    build.file(SERVER).opt_level(2).debug(false).cargo_metadata(false);
    build.flags(["-ffreestanding", "-fno-stack-protector", "-fno-lto"]);
    fs::copy(&build.compile_intermediates()[0], object)?;
    if target("ARCH") == "x86_64" {
        let mut link = build.get_compiler().to_command();
        link.args(["-DPYTHON_MODULE", "-shared", "-nostdlib", "-s", PERSISTENT, "-o"]).arg(module);
        if !link.status()?.success() {
            return Err(io::Error::other(format!("cannot compile {PERSISTENT}")));
        }
    }
    Ok(())
}

/// Adds a `(path, text)` literal for each text file at or under `path`.
fn collect(path: &Path, entries: &mut Vec<String>) -> io::Result<()> {
    if path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b".") || name == "target") {
        return Ok(());
    }
    if path.is_dir() {
        return path.read_dir()?.try_for_each(|entry| collect(&entry?.path(), entries));
    }
    if let (Some(name), Ok(text)) = (path.to_str(), fs::read_to_string(path)) {
        // The same whichever system builds it, and however git checked it out there.
        let (name, text) = (name.replace('\\', "/"), text.replace("\r\n", "\n"));
        entries.push(format!("({name:?}, {text:?}),\n"));
    }
    Ok(())
}
