//! What tests do in another way on each system.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Child;
use std::time::Duration;

/// The file that is always empty.
pub const NOTHING: &str = if cfg!(windows) { "NUL" } else { "/dev/null" };

/// The exit status of a process after `Child::kill`.
pub const KILLED: Option<i32> = if cfg!(windows) { Some(1) } else { None };

/// Polls for a state that is on its way. The bound is for failing, not for timing.
#[track_caller]
pub fn eventually(mut holds: impl FnMut() -> bool) {
    let mut glances = (0..3000).map(|glance| std::thread::sleep(Duration::from_millis(glance.min(10))));
    assert!(glances.any(|()| holds()));
}

/// Spelled so that it can also stand in a script, a source or a line of arguments.
pub fn with_slashes(path: PathBuf) -> PathBuf {
    match path.to_str() {
        Some(text) if cfg!(windows) => text.trim_start_matches(r"\\?\").replace('\\', "/").into(),
        _ => path,
    }
}

/// `name`, without the characters that this system allows in no file's name.
pub fn allowed(name: &str) -> String {
    name.replace(|it: char| cfg!(windows) && (it < ' ' || r#"<>:"|?*"#.contains(it)), "")
}

/// A source in C or Go that reads its CPU time, with the calls that Windows has for that. There `clock` counts all time.
pub fn with_cpu_clock(source: &str) -> String {
    let clock = "#include <time.h>\nint GetThreadTimes(long long, void *, void *, void *, void *);\n\
                 static long cpu_clock(void) { long long t[4]; GetThreadTimes(-2, t, t + 1, t + 2, t + 3); \
                 return (t[2] + t[3]) / (10000000 / CLOCKS_PER_SEC); }\n#define clock cpu_clock";
    let table = [
        ("#include <time.h>", clock),
        (
            "syscall.Getrusage(0, &used)",
            "syscall.GetProcessTimes(^syscall.Handle(0), &used.CreationTime, &used.ExitTime, &used.KernelTime, &used.UserTime)",
        ),
        (
            "used.Utime.Nano() + used.Stime.Nano()",
            "100 * int64(used.UserTime.LowDateTime+used.KernelTime.LowDateTime)",
        ),
    ];
    let changes = table.iter().filter(|_| cfg!(windows));
    changes.fold(source.to_owned(), |source, (of_unix, own)| source.replace(of_unix, own))
}

/// The `PATH`, after `folder`.
pub fn search_path_from(folder: &Path) -> OsString {
    let rest = std::env::var_os("PATH").unwrap();
    let first = std::path::absolute(folder).unwrap();
    std::env::join_paths([first].into_iter().chain(std::env::split_paths(&rest))).unwrap()
}

pub fn symlink(target: impl AsRef<Path>, link: impl AsRef<Path>) {
    #[cfg(unix)]
    std::os::unix::fs::symlink(target, link).unwrap();
    #[cfg(windows)]
    {
        use std::os::windows::fs::{symlink_dir, symlink_file};
        // Windows follows no link that has slashes.
        let target = PathBuf::from_iter(target.as_ref().components());
        let is_folder = link.as_ref().parent().unwrap().join(&target).is_dir();
        if is_folder { symlink_dir(target, link) } else { symlink_file(target, link) }.unwrap();
    }
}

/// Presses Ctrl-C for a command of a `Folder`.
pub fn interrupt(child: &Child) {
    #[cfg(unix)]
    rustix::process::kill_process(rustix::process::Pid::from_child(child), rustix::process::Signal::INT)
        .unwrap();
    #[cfg(windows)]
    {
        let press = "import ctypes, sys\nk = ctypes.windll.kernel32\nk.FreeConsole()\n\
                     assert k.AttachConsole(int(sys.argv[1])) and k.SetConsoleCtrlHandler(None, True)\n\
                     assert k.GenerateConsoleCtrlEvent(0, 0)";
        let output = std::process::Command::new("python")
            .args(["-c", press, &child.id().to_string()])
            .output()
            .unwrap();
        assert!(output.status.success(), "{output:?}");
    }
}
