//! The self-test: on this system as it is, and on one whose measures are wrong.

use crate::folder::{Folder, Printed};

#[test]
fn this_system_passes_and_that_is_remembered() {
    let folder = Folder::without_cache();
    let passes = folder.cache.join("blockhouse-1/self-tests");
    let printed = Printed::of(folder.command("doctor --json").env("PATH", "")).exits(0);
    let printed = printed.says("CPU time, memory, children and crashes are measured right");
    printed.never_says("failed the self-test");
    assert_eq!(passes.read_dir().unwrap().count(), 1);
}

#[cfg(target_os = "linux")]
mod wrong_measures {
    use crate::folder::{BINARY, Folder, Printed};

    /// A `wait4` that does `FAULT` to what it reports.
    const LIBRARY: &str = "#include <sys/resource.h>\n#include <sys/syscall.h>\n#include <unistd.h>\n\
        int wait4(int pid, int *status, int options, struct rusage *used) {\n\
            int ended = syscall(SYS_wait4, pid, status, options, used);\n\
            if (ended > 0 && used) { FAULT; }\n\
            return ended;\n\
        }\n";

    fn problem(fault: &str) -> Folder {
        let folder = Folder::sum();
        let _ = std::fs::remove_dir_all(&folder.cache);
        folder.script("solutions/right", "echo 5").script("solutions/wrong", "echo 6");
        folder.file("../wrong.c", LIBRARY.replace("FAULT", fault));
        Printed::of(&mut folder.command_of("gcc", "-shared -fPIC ../wrong.c -o ../wrong.so")).exits(0);
        folder
    }

    /// Every process that it starts loads that library, whatever its environment.
    fn run(folder: &Folder, arguments: &str) -> Printed {
        let library = folder.outer.path().join("wrong.so");
        let setup = format!("mount -t tmpfs none /etc; echo {} > /etc/ld.so.preload", library.display());
        let script = format!("set -e; {setup}; exec \"$0\" {arguments}");
        Printed::of(folder.command_of("unshare", "--map-root-user --mount sh -c").args([&script, BINARY]))
    }

    #[test]
    #[ignore = "needs unshare, and leave to mount a tmpfs in a namespace"]
    fn a_wrong_cpu_time_is_never_a_verdict() {
        let folder = problem("used->ru_utime.tv_sec += 9");
        folder.script("solutions/stuck", "exec sleep 5");
        let printed = run(&folder, "run --json -t 100ms").exits(2).says("the time limit is not enforced");
        let printed = printed.never_says("the memory limit is not enforced");
        let printed = printed.gives("right", "AC").gives("wrong", "WA").gives("stuck", "JE");
        printed.says("CPU time cannot be measured");
        assert!(!folder.cache.join("blockhouse-1/self-tests").exists());
    }

    #[test]
    #[ignore = "needs unshare, and leave to mount a tmpfs in a namespace"]
    fn memory_in_the_wrong_unit_is_never_a_verdict() {
        let folder = problem("used->ru_maxrss *= 1024");
        let printed = run(&folder, "run --json -m 64MiB").says("the memory limit is not enforced");
        printed.never_says("the time limit is not enforced").gives("right", "AC").gives("wrong", "WA");
    }
}
