//! Toolchains, projects, and a build cache that is never stale.

use std::fs;

use crate::folder::{Folder, Printed};

const PRINTS_VALUE: &str =
    "#include <stdio.h>\n#include \"value.h\"\nint main() { printf(\"%d\\n\", VALUE); }\n";
const PRINTS_FIVE: &str = "#include <stdio.h>\nint main() { puts(\"5\"); }\n";
const REUSED: &str = "unchanged since it was built";

/// It is right, and built once; then `file` is changed to `text`, and it is wrong.
#[track_caller]
fn rebuilds_after(folder: &Folder, file: &str, text: &str) {
    folder.run("run -v").exits(0);
    folder.run("run -v").exits(0).says(REUSED);
    // Same size and same time, as `cp -p` or a quick second save can leave it.
    let before = fs::metadata(folder.path(file)).and_then(|data| data.modified());
    folder.file(file, text);
    let _ = before.and_then(|time| fs::File::open(folder.path(file))?.set_modified(time));
    folder.run("run").exits(1).says("expected 5, got 6");
}

#[test]
fn a_changed_source_is_rebuilt() {
    rebuilds_after(Folder::sum().file("a.c", PRINTS_FIVE), "a.c", &PRINTS_FIVE.replace('5', "6"));
}

#[test]
fn a_changed_header_is_rebuilt_however_far_away() {
    let folder = Folder::sum();
    folder.file("solutions/a.c", PRINTS_VALUE).file("solutions/value.h", "#include \"../far away/deep.h\"\n");
    rebuilds_after(
        folder.file("far away/deep.h", "#define VALUE 5\n"),
        "far away/deep.h",
        "#define VALUE 6\n",
    );
}

#[test]
fn a_new_header_that_hides_another_is_noticed() {
    let folder = Folder::sum();
    folder.file("solutions/a.c", PRINTS_VALUE).file("include/value.h", "#define VALUE 5\n");
    folder.file("blockhouse.toml", "languages.c.compile = 'gcc -Iinclude {source} -o {binary}'");
    rebuilds_after(&folder, "solutions/value.h", "#define VALUE 6\n");
}

#[test]
fn a_changed_module_is_rebuilt() {
    let folder = Folder::sum();
    folder.file("a.rs", "mod value;\nfn main() { println!(\"{}\", value::VALUE); }");
    rebuilds_after(
        folder.file("value.rs", "pub const VALUE: u8 = 5;"),
        "value.rs",
        "pub const VALUE: u8 = 6;",
    );
}

#[test]
fn a_changed_flag_is_rebuilt() {
    let config = |value: u8| format!("languages.c.compile = 'gcc -DVALUE={value} {{source}} -o {{binary}}'");
    let folder = Folder::sum();
    folder.file("a.c", PRINTS_VALUE).file("value.h", "").file("blockhouse.toml", config(5));
    rebuilds_after(&folder, "blockhouse.toml", &config(6));
}

#[test]
fn a_changed_compiler_is_rebuilt() {
    let compiler = |value: u8| format!("#!/bin/sh\nexec gcc -DVALUE={value} \"$@\"\n");
    let folder = Folder::sum();
    folder.file("solutions/a.c", PRINTS_VALUE).file("solutions/value.h", "").script("tools/cc", "");
    folder
        .file("tools/cc", compiler(5))
        .file("blockhouse.toml", "languages.c.compile = 'tools/cc {source} -o {binary}'");
    rebuilds_after(&folder, "tools/cc", &compiler(6));
}

#[test]
fn a_language_can_be_added_and_its_neighbours_are_watched() {
    let folder = Folder::sum();
    let config = r#"[languages.joined]
        extensions = ["join"]
        compile = "sh -c 'cat {folder}/head.txt {source} > {binary}'"
        run = "sh {binary}""#;
    folder
        .file("blockhouse.toml", config)
        .file("solutions/it's.join", "echo $value\n")
        .file("solutions/head.txt", "value=5\n");
    assert_eq!(folder.run("run --json").solution(".join")["language"], "joined");
    rebuilds_after(&folder, "solutions/head.txt", "value=6\n");
}

#[test]
fn a_cargo_project_is_built_without_a_trace_in_its_folder() {
    let package = |name: &str| format!("[package]\nname = '{name}'\nversion = '0.1.0'\nedition = '2021'\n");
    let folder = Folder::sum();
    folder.file("solutions/sum/Cargo.toml", package("sum") + "[dependencies]\nvalue.path = '../../value'\n");
    folder.file("solutions/sum/src/main.rs", "fn main() { println!(\"{}\", value::VALUE); }");
    folder.file("value/Cargo.toml", package("value")).file("value/src/lib.rs", "pub const VALUE: u8 = 5;");
    rebuilds_after(&folder, "value/src/lib.rs", "pub const VALUE: u8 = 6;");
    assert_eq!(fs::read_dir(folder.path("solutions/sum")).unwrap().count(), 2);
}

#[test]
#[ignore = "needs make"]
fn a_makefile_is_built_without_a_trace_in_its_folder() {
    let folder = Folder::sum();
    folder.file("solutions/sum/Makefile", "sum: main.o\n\t$(CC) main.o -o sum\nCFLAGS = -I../../common\n");
    folder.file("solutions/sum/main.c", PRINTS_VALUE).file("common/value.h", "#define VALUE 5\n");
    rebuilds_after(&folder, "common/value.h", "#define VALUE 6\n");
    assert_eq!(fs::read_dir(folder.path("solutions/sum")).unwrap().count(), 2);
}

#[test]
#[ignore = "needs Java"]
fn java_finds_its_main_class_and_its_neighbours() {
    let folder = Folder::sum();
    let main = "\u{feff}class First {}\nclass Second { static class Inner {\n\
                public static void main(String[] a) { System.out.println(Value.get()); } } }";
    let value = |value: u8| format!("class Value {{ static int get() {{ return {value}; }} }}");
    folder.file("solutions/a.java", main).file("solutions/Value.java", value(5));
    rebuilds_after(&folder, "solutions/Value.java", &value(6));
}

#[test]
fn old_dialects_and_threads_work() {
    let folder = Folder::sum();
    folder
        .file("old.cpp", "#include <iostream>\nint main() { char s[9]; std::cin >> s + 1; std::cout << 5; }");
    folder.file(
        "new.cpp",
        "#include <bit>\n#include <cstdio>\nint main() { printf(\"%d\", std::popcount(31u)); }",
    );
    folder.file(
        "threads.cpp",
        "#include <cstdio>\n#include <thread>\nint main() { std::thread([] { puts(\"5\"); }).join(); }",
    );
    folder.run("run").exits(0).says("3 accepted");
}

#[test]
fn a_missing_toolchain_is_skip_with_how_to_install_it() {
    let folder = Folder::sum();
    folder.file("a.go", "package main\nfunc main() {}\n");
    let without_tools = |arguments: &str| Printed::of(folder.command(arguments).env("PATH", "/nonexistent"));
    let advice = match std::env::consts::OS {
        "windows" => "winget install GoLang.Go",
        "macos" => "brew install go",
        _ => "apt install golang-go",
    };
    without_tools("run --json").exits(2).gives("a.go", "SKIP").says(advice);
    let checks = without_tools("doctor --json").exits(0).json();
    assert_eq!((&checks["checks"][0]["name"], &checks["checks"][0]["ok"]), (&"c".into(), &false.into()));
}

#[test]
#[ignore = "needs every toolchain"]
fn doctor_proves_each_toolchain_and_names_a_broken_one() {
    let folder = Folder::new();
    folder.file("blockhouse.toml", "languages.c.compile = 'gcc --no-such-flag {source} -o {binary}'");
    let checks = folder.run("doctor --json").exits(2).says("no-such-flag").json()["checks"].clone();
    let failed: Vec<_> = checks.as_array().unwrap().iter().filter(|check| check["ok"] == false).collect();
    assert!(failed.len() == 1 && failed[0]["name"] == "c", "{checks}");
}

#[test]
fn two_blockhouses_share_one_cache() {
    let folder = Folder::sum();
    folder.file("a.c", PRINTS_FIVE).file("b.c", PRINTS_FIVE.replace('5', "6"));
    std::thread::scope(|scope| {
        for _ in 0..4 {
            // A cap of nothing has each of them prune all that it may.
            let run = || Printed::of(folder.command("run --json").env("BLOCKHOUSE_CACHE_SIZE", "0"));
            scope.spawn(move || (0..3).for_each(|_| drop(run().gives("a.c", "AC").gives("b.c", "WA"))));
        }
    });
}

fn files_in(folder: &std::path::Path) -> Vec<std::path::PathBuf> {
    walkdir::WalkDir::new(folder)
        .into_iter()
        .map(|entry| entry.unwrap().into_path())
        .filter(|it| it.is_file())
        .collect()
}

#[test]
fn a_damaged_cache_is_only_a_miss() {
    let folder = Folder::sum();
    folder.file("a.c", PRINTS_FIVE).run("run").exits(0);
    for part in ["builds", "manifests"] {
        let files = files_in(&folder.cache.join("blockhouse-1").join(part));
        assert!(!files.is_empty());
        files
            .iter()
            .for_each(|file| fs::write(file, vec![0; fs::metadata(file).unwrap().len() as usize]).unwrap());
        folder.run("run -v").exits(0).never_says(REUSED);
    }
}

#[test]
fn the_cap_prunes_builds_and_nothing_of_the_users() {
    let folder = Folder::sum();
    fs::create_dir_all(folder.cache.join("builds")).unwrap();
    fs::write(folder.cache.join("builds/thesis.txt"), "mine").unwrap();
    folder.file("a.c", PRINTS_FIVE);
    Printed::of(folder.command("run").env("BLOCKHOUSE_CACHE_SIZE", "0")).exits(0);
    let mut left = files_in(&folder.cache);
    left.retain(|file| !file.ends_with("lock"));
    assert_eq!(left, [folder.cache.join("builds/thesis.txt")]);
}

/// A problem whose `<bits/stdc++.h>` is tiny and has been precompiled, by a `g++` that logs its arguments, and
/// that fails with the precompiled header once there is a file called `refuse`.
#[cfg(unix)]
struct Precompiled(Folder);

#[cfg(unix)]
impl Precompiled {
    fn new() -> Self {
        let folder = Folder::sum();
        let (log, refuse) = (folder.path("log"), folder.path("refuse"));
        let script = format!(
            "echo \"$*\" >> {log:?}\n[ -e {refuse:?} ] && case \"$*\" in *'-I '*) \
             echo 'error: bad header' >&2; exit 1;; esac\nPATH=${{PATH#*:}} exec g++ \"$@\""
        );
        folder
            .script("bin/g++", &script)
            .file("system/bits/stdc++.h", "extern \"C\" int puts(const char *);\n");
        let this = Self(folder);
        this.build("first").exits(0);
        this.build("second").exits(0).says("precompiling");
        this.build("third").exits(0);
        assert!(this.last_compile().contains("-I "), "{}", this.0.read("log"));
        this
    }

    fn build(&self, name: &str) -> Printed {
        self.0
            .file("a.cpp", format!("#include <bits/stdc++.h>\nint {name};\nint main() {{ puts(\"5\"); }}\n"));
        let path = crate::system::search_path_from(&self.0.path("bin"));
        Printed::of(
            self.0.command("run a.cpp").env("PATH", path).env("CPLUS_INCLUDE_PATH", self.0.path("system")),
        )
    }

    fn last_compile(&self) -> String {
        self.0.read("log").lines().rfind(|line| line.contains("a.cpp")).unwrap().to_owned()
    }
}

#[test]
#[cfg(unix)]
fn a_failure_with_the_precompiled_header_is_confirmed_without_it() {
    let problem = Precompiled::new();
    problem.0.file("refuse", "");
    problem.build("sound").exits(0).says("only without the precompiled header");
    assert!(problem.last_compile().contains("gnu++20"), "{}", problem.0.read("log"));
    problem.build("again").exits(0).never_says("only without");
    problem.build("= 1").exits(1).says("a.cpp:2").never_says("bad header").never_says("only without");
}

#[test]
#[cfg(unix)]
fn a_damaged_precompiled_header_is_a_miss() {
    let problem = Precompiled::new();
    let mut files = walkdir::WalkDir::new(&problem.0.cache).into_iter().flatten();
    let header = files.find(|file| file.file_name() == "stdc++.h.gch").unwrap().into_path();
    let mut bytes = fs::read(&header).unwrap();
    bytes[1000..].fill(0);
    fs::write(&header, bytes).unwrap();
    problem.build("sound").exits(0).says("precompiling").never_says("only without");
    assert!(!problem.last_compile().contains("-I "));
}
