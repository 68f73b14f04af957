//! Whose fault it is when a build or a run fails after the sandbox has refused it something.

use std::path::Path;

use super::inputs;
use crate::exec::{Attempted, Execution, Grant, Refusal, Sandbox};
use crate::language::{self, Language, Source};
use crate::sys::files;

/// What runtimes try, and do without. Each is the start of a name in the path.
const OPTIONAL: [&str; 24] = [
    "/hsperfdata_",
    "/hs_err_pid",
    "/.java_pid",
    "/__pycache__",
    "/etc/passwd",
    "/etc/group",
    "/etc/nsswitch.conf",
    "/etc/host",
    "/etc/resolv.conf",
    "/etc/gai.conf",
    "/etc/timezone",
    "/etc/locale",
    "/etc/os-release",
    "/etc/lsb-release",
    "/etc/debian_version",
    "/etc/redhat-release",
    "/etc/machine-id",
    "/etc/gitconfig",
    "/etc/inputrc",
    "/etc/terminfo",
    "/etc/ssl",
    "/etc/pki",
    "/var/lib/sss",
    "/run/systemd",
];

/// How runtimes word the errors that the sandbox gives.
const WORDS: [&str; 5] = [
    "Permission denied",
    "permission denied",
    "Operation not permitted",
    "Function not implemented",
    "AccessDenied",
];

pub fn tells_of_refusal(log: &str) -> bool {
    WORDS.iter().any(|words| log.contains(words))
}

/// The refusals that may have changed what a program did.
pub fn telling(run: &Execution) -> impl Iterator<Item = &Refusal> {
    run.refused.iter().filter(|refusal| {
        let paths = [&refusal.path, &refusal.real].map(|path| path.to_string_lossy());
        !OPTIONAL.iter().any(|name| paths.iter().any(|path| path.contains(name)))
    })
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Secrecy {
    /// A case, a solution, another submission, or a folder that leads to one.
    Answers,
    /// The rest of the problem, the home and temporary folders, and whatever else not everyone may read.
    Private,
    Public,
}

#[derive(Debug, Clone, Copy)]
struct Circumstances {
    attempted: Attempted,
    secrecy: Secrecy,
    /// The command is a config's, so we do not know what it needs, nor whether it says so when it is refused.
    is_custom: bool,
    /// The program's own files name the file.
    is_in_source: bool,
    /// What was printed says that it was refused.
    is_in_log: bool,
}

/// | Refused | It is our fault if |
/// |---|---|
/// | A write | The command is a config's, and the source does not name the file |
/// | A read of answers | Never |
/// | A private read | The source does not name the file, and the command is a config's or complains of it |
/// | A public read | The command is a config's, or either names the file |
fn is_ours(Circumstances { attempted, secrecy, is_custom, is_in_source, is_in_log }: Circumstances) -> bool {
    match (attempted, secrecy) {
        (Attempted::Network, _) | (Attempted::Read, Secrecy::Answers) => false,
        (Attempted::Write, _) => is_custom && !is_in_source,
        (Attempted::Read, Secrecy::Private) => !is_in_source && (is_custom || is_in_log),
        (Attempted::Read, Secrecy::Public) => is_custom || is_in_source || is_in_log,
    }
}

/// A build or a run in the sandbox that has failed.
pub struct Failed<'a> {
    pub run: &'a Execution,
    pub grant: &'a Grant,
    pub source: &'a Source,
    pub language: &'a Language,
    pub is_build: bool,
}

impl Failed<'_> {
    /// Why it cannot be held against the program, if the sandbox refused something that the program had a right to.
    pub fn excuse(&self) -> Option<String> {
        let Self { run, grant, language, .. } = *self;
        let is_custom = if self.is_build { language.custom } else { language.has_custom_run() };
        let printed = if self.is_build { run.stdout.head(32 << 10).unwrap_or_default() } else { Vec::new() };
        let log = String::from_utf8_lossy(&[&run.stderr[..], &printed].concat()).into_owned();
        let code = std::cell::LazyCell::new(|| {
            let files = inputs::files_under(&self.source.path)
                .chain([self.source.path.clone()])
                .filter(|it| it.is_file() && !it.is_symlink());
            files.take(1000).map(|file| language::read_code(&file)).collect::<String>()
        });
        let is_demanding =
            language.traits.runtime.demanding_modules.iter().any(|module| log.contains(module));
        if is_demanding && tells_of_refusal(&log) {
            return Some(LACKING.into());
        }
        if self.is_build
            && tells_of_refusal(&log)
            && telling(run).next().is_none()
            && language::mentions(&code, "chmod")
        {
            return Some(
                "in the sandbox `chmod` does nothing, so a build cannot run a script that it made executable"
                    .into(),
            );
        }
        if !grant.sandbox.is_watched() {
            let names_line =
                || log.lines().flat_map(language::Frame::all_in).any(|it| self.source.file_of(&it).is_some());
            let may_be_ours = tells_of_refusal(&log)
                || if self.is_build {
                    is_custom && !names_line()
                } else {
                    language::mentions(&code, "tmpfile")
                };
            return may_be_ours.then(|| UNSEEN.into());
        }
        let is_ours = |&&Refusal { attempted, ref path, ref real }: &&Refusal| {
            let secrecy = secrecy_of(&grant.sandbox, real);
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            let is_in_log = log.lines().any(|line| line.contains(&*name) && tells_of_refusal(line));
            // A source may piece a path together. Only a whole one shows that it counts on a public file.
            let mention = if secrecy == Secrecy::Public { path.to_string_lossy() } else { name };
            (attempted, secrecy) != (Attempted::Read, Secrecy::Answers)
                && is_ours(Circumstances {
                    attempted,
                    secrecy,
                    is_custom,
                    is_in_source: code.contains(&*mention),
                    is_in_log,
                })
        };
        let Refusal { attempted, path, .. } = telling(run).find(is_ours)?;
        let (path, table) = (path.to_string_lossy(), format!("[languages.{}]", language.name));
        Some(match attempted {
            Attempted::Read => {
                let value = toml::Value::from(&*path);
                format!("the sandbox hides {path}; to allow it, add `read = [{value}]` under {table}")
            }
            _ => {
                let folder = if self.is_build { "{build}" } else { "its working folder" };
                format!(
                    "the sandbox refused a write to {path}; have the command under {table} write only in {folder}"
                )
            }
        })
    }
}

const LACKING: &str = "on this system the sandbox cannot give its processes the semaphores, sockets or signals that they \
                       share; grade on another, or with --no-sandbox";
const UNSEEN: &str = "the sandbox may have caused this failure, and this system does not show what it refuses; see \
                      `blockhouse doctor`, the `read` key and --no-sandbox";

fn secrecy_of(sandbox: &Sandbox, real: &Path) -> Secrecy {
    let is_personal = ["/home", "/tmp", "/var/tmp"].iter().any(|folder| real.starts_with(folder));
    if sandbox.leads_to_answer(real) {
        Secrecy::Answers
    } else if is_personal || sandbox.is_secret(real) || real.ancestors().any(files::is_private) {
        Secrecy::Private
    } else {
        Secrecy::Public
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_a_toolchain_or_a_course_provides_is_our_fault() {
        use Attempted::{Read, Write};
        // Whether the command is custom, the source names the file, and the log does.
        let table = [
            (Read, Secrecy::Answers, [true, false, true], false),
            (Read, Secrecy::Private, [true, false, false], true),
            (Read, Secrecy::Private, [true, true, true], false),
            (Read, Secrecy::Private, [false, false, true], true),
            (Read, Secrecy::Private, [false, false, false], false),
            (Read, Secrecy::Public, [true, false, false], true),
            (Read, Secrecy::Public, [false, true, false], true),
            (Read, Secrecy::Public, [false, false, false], false),
            (Write, Secrecy::Answers, [true, false, false], true),
            (Write, Secrecy::Public, [true, true, true], false),
            (Write, Secrecy::Public, [false, false, true], false),
        ];
        for (attempted, secrecy, [is_custom, is_in_source, is_in_log], expected) in table {
            let facts = Circumstances { attempted, secrecy, is_custom, is_in_source, is_in_log };
            assert_eq!(is_ours(facts), expected, "{facts:?}");
        }
    }
}
