//! What Blockhouse knows about a built-in language, beyond what the config can say.

use std::path::Path;

use super::added_code::{Caller, DeepStack, OwnChecks, Seeds};
use super::bundle::Bundler;
use super::crash::{Crash, Fault};
use super::first_error::FirstError;
use super::framework::Framework;
use super::scan::{self, Import};
use super::skeleton::Skeleton;
use crate::edits::EditRules;
use crate::exec::Runner;

#[derive(Clone, Copy)]
pub struct Traits {
    pub install: &'static str,
    /// The language servers that mark its compile errors in an editor.
    pub editor_servers: &'static [&'static str],
    /// A program that prints the sum of two numbers, by which `doctor` tries the toolchain.
    pub sample: &'static str,
    /// The language that this is another implementation of, and the word in a `#!` line that asks for this one.
    pub variant_of: Option<(&'static str, &'static str)>,
    pub tools: &'static [Tool],
    pub syntax: Syntax,
    /// How `explain` and `cases audit` edit its programs.
    pub edits: Option<&'static EditRules>,
    /// For unit tests.
    pub frameworks: &'static [Framework],
    /// How `new` writes a program, and how `bundle` makes one file of one.
    pub skeleton: Option<&'static Skeleton>,
    pub bundler: Option<Bundler>,
    pub compiler: Compiler,
    pub runtime: Runtime,
    pub profiles: Profiles,
}

/// A compiler or an interpreter, by its name less any version.
#[derive(Clone, Copy)]
pub struct Tool {
    pub name: &'static str,
    /// The arguments that make it say where it really is, behind a version manager's shim.
    pub ask: &'static [&'static str],
    /// What precedes the answer on its line, and the path from the answer to the tool.
    pub answer: (&'static str, &'static str),
    /// It cannot be asked, but lies beside this tool, which can.
    pub beside: Option<&'static str>,
    /// It is often a wrapper, such as ccache, whose own file says nothing of the version.
    pub is_wrapped: bool,
    /// The arguments that make it list the folders that it searches for modules, a line for each.
    pub list_search_path: &'static [&'static str],
    /// The variable that tells other build tools where it is.
    pub variable: Option<&'static str>,
}

/// How source files are read without a compiler.
#[derive(Clone, Copy)]
pub struct Syntax {
    /// Files of one family can be parts of one program. It is empty where nothing is known.
    pub family: &'static str,
    /// The extensions of files that are only ever included.
    pub headers: &'static [&'static str],
    /// Comments are `//` and `/* */`.
    pub slash_comments: bool,
    /// Whether the file at this path, with this code, has an entry point.
    pub starts: fn(&Path, &str) -> bool,
    /// The files that the file at this path, with this code, asks for.
    pub imports: fn(&Path, &str) -> Vec<Import>,
    pub linkage: Linkage,
    /// The names of files that start a program of several by custom.
    pub usual_entries: &'static [&'static str],
    /// Words that show that a program writes to a file.
    pub opens_files: &'static [&'static str],
    /// Files that make their folder a package, whose modules may not run as scripts.
    pub package_files: &'static [&'static str],
    /// Words that show that a file is a test.
    pub test_libraries: &'static [&'static str],
}

/// How the files of a program come together.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Linkage {
    /// Every file is a program.
    Unknown,
    /// The compiler is given each file that is not included, and folders to search for headers.
    Objects,
    /// It is given the entry, and finds the rest.
    Modules,
    /// It is given every file.
    Classes,
    /// The files of a folder see each other without a word.
    Package,
    /// The interpreter loads the rest as it runs.
    Scripts,
}

#[derive(Clone, Copy)]
pub struct Compiler {
    /// Added to `compile` where they work.
    pub static_flags: &'static str,
    /// How a `{word}` is passed on to the linker.
    pub linker_flag: &'static str,
    /// Added on macOS, where the linker sets the size of the stack.
    pub stack_flags: &'static str,
    /// The flag that names a dialect. If a config gives one, no other is tried.
    pub dialect_flag: Option<&'static str>,
    /// For an old compiler: a flag of that kind which it may not know, and the one to try then.
    pub older_dialects: &'static [(&'static str, &'static str)],
    /// Have it print in UTF-8 and in English, where `LANG` does not.
    pub locale_flags: &'static [&'static str],
    /// Whether the rest of its commands are sure to fail too.
    pub fails_every_dialect: fn(&FirstError) -> bool,
    /// What to try when these words have failed, with this log, on this code.
    pub fallback: fn(&[String], &str, &str) -> Option<Fallback>,
    pub own_checks: Option<OwnChecks>,
    /// Its words for a part of its toolchain that is not installed, and what to do then.
    pub missing_parts: &'static [(&'static str, &'static str)],
    /// Headers that show a source to be in another language, and what to do about that.
    pub foreign_headers: Option<(&'static [&'static str], &'static str)>,
    /// Turn on the warnings that a beginner should see. They change no code, and fail no build.
    pub advice_flags: &'static str,
    /// Added, where it takes them, to a build that must always behave alike: they give every variable a first value.
    pub zeroing_flags: &'static str,
    /// It cares what files are called, so it is given copies, named by this from their text and path.
    pub copy_name: Option<fn(&str, &Path) -> String>,
    /// What its messages and the runtime's call a single file, where the copy's name is not the user's.
    pub name_in_messages: Option<&'static str>,
    /// It must run in the folder of those copies.
    pub runs_among_copies: bool,
    /// Sources need not be UTF-8.
    pub any_encoding: bool,
    /// It also takes the files of the other languages in its family.
    pub takes_family: bool,
    /// Files beside the source or above it that change how it is read.
    pub settings: &'static [&'static str],
    /// For code that its check passes over, the extension under which it would not.
    pub recheck_as: fn(&str) -> Option<&'static str>,
    /// A linker that is quicker for a static build, by the name that `-fuse-ld` takes.
    pub quick_linker: Option<&'static str>,
    /// A header that is worth precompiling, and what the compiler's `-x` calls its kind.
    pub precompiled: Option<(&'static str, &'static str)>,
    /// The user's variables that it keeps, those that are set for it, and those that name a folder that it writes.
    pub inherits: &'static [&'static str],
    pub environment: &'static [(&'static str, &'static str)],
    pub homes: &'static [&'static str],
    /// The variable that names its own cache, which is kept inside ours.
    pub cache: Option<&'static str>,
    /// What marks a line of its log as an error, and the starts of lines that say nothing.
    pub error_marks: &'static [&'static str],
    pub noise: &'static [&'static str],
}

/// For a compile that failed because of which compiler this is, and not because of the source.
pub enum Fallback {
    Command(Vec<String>),
    /// It lacks a check that was asked for. If that is one of ours: the command without it, and what completes "this
    /// compiler has no".
    FewerChecks(Option<(Vec<String>, &'static str)>),
}

#[derive(Clone, Copy)]
pub struct Runtime {
    /// How the many runs of a search may be started.
    pub runner: Runner,
    /// It is compiled to machine code, and so is quick to start and to run.
    pub is_native: bool,
    /// A file's name and text, put in the build's folder for `run` to load.
    pub prelude: Option<(&'static str, &'static str)>,
    pub caller: Option<Caller>,
    pub deep_stack: Option<DeepStack>,
    /// The user's variables that it keeps, and those that are set for it, as `NAME=template`.
    pub inherits: &'static [&'static str],
    pub environment: &'static [&'static str],
    /// Have it use UTF-8 and a decimal point, where `LANG` does not.
    pub locale_flags: &'static [&'static str],
    /// How what it draws afresh for each run is fixed.
    pub seeds: Seeds,
    /// The variable that lists folders of modules.
    pub module_path: Option<&'static str>,
    /// Where it finds the user's own modules, from the home folder, and the variable that leads it there from the
    /// sandbox, which has another home.
    pub user_folders: &'static [(&'static str, &'static str)],
    /// The flag that names its temporary folder, if it does not heed `TMPDIR`.
    pub temporary_flag: Option<&'static str>,
    /// It makes a socket just to see if it can, so only these words of its own show that a program wanted one.
    pub network_error: Option<&'static str>,
    /// The parts of its library that need what the sandbox has only on some systems, such as semaphores.
    pub demanding_modules: &'static [&'static str],
    /// Its words for a read that found the input at its end.
    pub end_of_input: &'static [&'static str],
    /// How a program comes to end with status 0.
    pub success: &'static str,
    /// How a program flushes its output: completes "flush, with …".
    pub flush: Option<&'static str>,
    /// The variable that has it write at once. It is then watched for prompts on a pipe: on a terminal they go to stderr.
    pub unbuffered: Option<&'static str>,
    /// It fills an allocation as it makes it, and reports one that is refused.
    pub fills_allocations: bool,
    /// Reads what it prints as it ends a program.
    pub crash: fn(&str) -> Option<Crash>,
    /// Its words, and its compiler's, for each kind of fault.
    pub faults: &'static [(&'static str, Fault)],
    /// What marks a frame as one of its own library, which may have a file with the name of the user's.
    pub library: &'static [&'static str],
}

/// The builds of `--debug`, `explain` and `cases audit`. Flags are separated by spaces.
#[derive(Clone, Copy)]
pub struct Profiles {
    /// To compile as fast as can be: flags, or where those would lose the precompiled header, code.
    pub quick_flags: &'static str,
    pub quick_preamble: &'static str,
    pub checked_flags: &'static str,
    /// Has a checked build stop at the first fault, and say where that is.
    pub checked_environment: &'static [(&'static str, &'static str)],
    /// Where the report of a check goes on to a dump that only its authors can read.
    pub checked_dump: Option<&'static str>,
    /// What `--debug` adds to a checked build: for the compiler, for the runtime, and for a project's build tool.
    pub debug_flags: &'static str,
    pub debug_run_flags: &'static str,
    pub debug_project_environment: &'static [(&'static str, &'static str)],
    /// Has a debugger stop where a check fails.
    pub debugger_environment: &'static [(&'static str, &'static str)],
    /// The functions that it stops in.
    pub debugger_breaks: &'static [&'static str],
    /// Makes errors of the warnings that are seldom wrong.
    pub warning_flags: &'static str,
    /// Has the compiler list all errors, in a form that can be read.
    pub listing_flags: &'static str,
    /// About how long a program takes to start, in milliseconds.
    pub start_ms: u64,
}

impl Tool {
    pub const fn named(name: &'static str) -> Self {
        Self {
            name,
            ask: &[],
            answer: ("", ""),
            beside: None,
            is_wrapped: false,
            list_search_path: &[],
            variable: None,
        }
    }

    pub const fn wrapped(name: &'static str) -> Self {
        Self { is_wrapped: true, ..Self::named(name) }
    }
}

impl Traits {
    /// Of a language that is not built in.
    pub const NONE: Self = Self {
        install: "",
        editor_servers: &[],
        sample: "",
        variant_of: None,
        tools: &[],
        syntax: Syntax {
            family: "",
            headers: &[],
            slash_comments: false,
            starts: |_, _| true,
            imports: |_, _| Vec::new(),
            linkage: Linkage::Unknown,
            usual_entries: &[],
            opens_files: &[],
            package_files: &[],
            test_libraries: &[],
        },
        edits: None,
        frameworks: &[],
        skeleton: None,
        bundler: None,
        compiler: Compiler {
            static_flags: "",
            linker_flag: "",
            stack_flags: "",
            dialect_flag: None,
            older_dialects: &[],
            locale_flags: &[],
            fails_every_dialect: |_| false,
            fallback: |_, _, _| None,
            own_checks: None,
            missing_parts: &[],
            foreign_headers: None,
            advice_flags: "",
            zeroing_flags: "",
            copy_name: None,
            name_in_messages: None,
            runs_among_copies: false,
            any_encoding: false,
            takes_family: false,
            settings: &[],
            recheck_as: |_| None,
            quick_linker: None,
            precompiled: None,
            inherits: &[],
            environment: &[],
            homes: &[],
            cache: None,
            error_marks: &[],
            noise: &[],
        },
        runtime: Runtime {
            runner: Runner::Plain,
            is_native: false,
            prelude: None,
            caller: None,
            deep_stack: None,
            inherits: &[],
            environment: &[],
            locale_flags: &[],
            seeds: Seeds { environment: &[], agent: None },
            module_path: None,
            user_folders: &[],
            temporary_flag: None,
            network_error: None,
            demanding_modules: &[],
            end_of_input: &[],
            success: "it must end with exit status 0",
            flush: None,
            unbuffered: None,
            fills_allocations: false,
            crash: |_| None,
            faults: &[],
            library: &[],
        },
        profiles: Profiles {
            quick_flags: "",
            quick_preamble: "",
            checked_flags: "",
            checked_environment: &[],
            checked_dump: None,
            debug_flags: "",
            debug_run_flags: "",
            debug_project_environment: &[],
            debugger_environment: &[],
            debugger_breaks: &[],
            warning_flags: "",
            listing_flags: "",
            start_ms: 1,
        },
    };

    pub fn is_known(&self) -> bool {
        !self.syntax.family.is_empty()
    }

    pub fn flush_advice(&self) -> String {
        let how = self.runtime.flush.map(|how| format!(", with {how}")).unwrap_or_default();
        format!("flush after every line that the other side must see{how}; the interactor must do so too")
    }
}

impl Syntax {
    /// `text` less its comments, where they could be taken for code.
    pub fn code(&self, text: &str) -> String {
        if self.slash_comments { scan::without_comments(text) } else { text.into() }
    }
}

impl Runtime {
    /// The kind of fault that the runtime or the compiler names in `words`.
    pub fn fault_in(&self, words: &str) -> Fault {
        self.faults.iter().find(|(mark, _)| words.contains(mark)).map_or(Fault::Other, |(_, fault)| *fault)
    }

    pub fn is_library(&self, path: &str) -> bool {
        self.library.iter().any(|mark| path.contains(mark))
    }
}

impl Default for Traits {
    fn default() -> Self {
        Self::NONE
    }
}

impl std::fmt::Debug for Traits {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.debug_struct("Traits").field("family", &self.syntax.family).finish_non_exhaustive()
    }
}
