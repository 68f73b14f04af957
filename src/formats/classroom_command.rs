//! What the shell commands of a GitHub Classroom test come to, if they only build a program and start it.

use std::path::Path;

use crate::files::{self, extension, file_name};

/// Commands whose work Blockhouse's own build does, or that only install or tidy.
const PREPARING: &str =
    "gcc g++ cc c++ clang clang++ javac kotlinc rustc make cmake cd chmod mkdir rm pip apt apt-get npm";
/// Commands that start the program which their first operand names.
const STARTING: &str = "python py pypy node java kotlin ruby perl php lua";
/// Their options that take a value.
const WITH_VALUE: [&str; 3] = ["-cp", "-classpath", "--class-path"];

#[derive(Debug, PartialEq)]
pub struct Invocation {
    /// Its stem in lower case, unless that is a compiler's default.
    pub program: Option<String>,
    pub args: Vec<String>,
}

/// The error says why the test is more than a run of the student's program.
pub fn read(setup: &str, run: &str) -> Result<Invocation, String> {
    let unread = |command: &str| format!("`{}` does more than build and start a program", command.trim());
    if !commands(setup).is_some_and(|all| all.iter().all(|it| prepares(it))) {
        return Err(unread(setup));
    }
    let all = commands(run).unwrap_or_default();
    let (last, before) = all.split_last().ok_or_else(|| unread(run))?;
    // Without a shell, these would reach the program as they are.
    let is_expanded = last.iter().any(|word| word.contains(['*', '?', '~']) && !run.contains(['"', '\'']));
    started(last).filter(|_| !is_expanded && before.iter().all(|it| prepares(it))).ok_or_else(|| unread(run))
}

/// The words of each command in a row of them. `None` if there is a pipe, a redirection or a substitution.
fn commands(line: &str) -> Option<Vec<Vec<String>>> {
    let line = line.replace("\r\n", "\n");
    let (mut commands, mut quote, mut characters) = (vec![String::new()], None, line.chars());
    while let Some(character) = characters.next() {
        let command = commands.last_mut()?;
        match (character, quote) {
            ('\\', None | Some('"')) => command.extend([character, characters.next()?]),
            ('$' | '`', None | Some('"')) | ('|' | '<' | '>' | '(' | ')' | '\0', None) => return None,
            ('&', None) if characters.next() != Some('&') => return None,
            ('&' | ';' | '\n', None) => commands.push(String::new()),
            ('"' | '\'', _) if quote.is_none_or(|open| open == character) => {
                quote = quote.xor(Some(character));
                command.push(character);
            }
            _ => command.push(character),
        }
    }
    commands.iter().filter(|it| !it.trim().is_empty()).map(|it| shlex::split(it)).collect()
}

/// Whether `word` is one of `tools`, in any version: `/usr/bin/python3.12`, `g++-13`.
fn is_one_of(tools: &str, word: &str) -> bool {
    let name = file_name(Path::new(word));
    let name = name.trim_end_matches(|last: char| last.is_ascii_digit() || ".-".contains(last));
    !word.starts_with('.') && tools.split(' ').any(|tool| tool == name)
}

fn prepares(words: &[String]) -> bool {
    let words =
        Vec::from_iter(words.iter().map(String::as_str).filter(|it| *it != "sudo" && !it.starts_with('-')));
    matches!(words[..], ["cargo" | "go", "build", ..] | [_, "pip", "install", ..])
        || words.first().is_some_and(|tool| is_one_of(PREPARING, tool))
}

fn started(words: &[String]) -> Option<Invocation> {
    let words = Vec::from_iter(words.iter().map(String::as_str));
    let (program, args) = match words[..] {
        ["cargo", "run", ref rest @ ..] => {
            let mut halves = rest.splitn(2, |word| *word == "--");
            let is_plain = halves.next()?.iter().all(|word| ["-q", "--quiet", "--release"].contains(word));
            is_plain.then_some(("a", halves.next().unwrap_or_default()))?
        }
        ["go", "run", program, ref args @ ..] => (program, args),
        [tool, ref rest @ ..] if is_one_of(STARTING, tool) => {
            let is_option =
                |at: usize| rest[at].starts_with('-') || at > 0 && WITH_VALUE.contains(&rest[at - 1]);
            let at = (0..rest.len()).find(|at| !is_option(*at))?;
            // These run a module or a text, and no file.
            let is_file = !rest[..at].iter().any(|option| ["-m", "-c", "-e"].contains(option));
            is_file.then_some((rest[at], &rest[at + 1..]))?
        }
        [program, ref args @ ..] if program.contains('/') && !program.starts_with('/') => (program, args),
        _ => return None,
    };
    let path = Path::new(program);
    let is_tests =
        |word: &String| ["test", "tests", "tester", "junit", "gradlew", "mvnw"].contains(&word.as_str());
    if extension(path) == "sh" || files::words(&file_name(path)).iter().any(is_tests) {
        return None;
    }
    let program = Some(files::stem(path).to_lowercase()).filter(|stem| stem != "a");
    Some(Invocation { program, args: args.iter().map(|arg| (*arg).into()).collect() })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_plain_start_of_the_program_is_read() {
        let table: [(&str, &str, Option<&[&str]>); 17] = [
            ("", "python3 -u main.py 1 'a; $b' \"c d\"", Some(&["1", "a; $b", "c d"])),
            ("sudo -H pip3 install numpy", "python3.11 main.py", Some(&[])),
            ("make", "./caesar -1", Some(&["-1"])),
            ("", "g++ *.cpp -o main && ./main 3", Some(&["3"])),
            ("javac -d bin Main.java\r\n", "java -cp bin Main x;", Some(&["x"])),
            ("", "cargo run -q -- a", Some(&["a"])),
            ("echo 5 > data.txt", "./main", None),
            ("python3 make_data.py", "./main", None),
            ("", "echo 5 | python3 main.py", None),
            ("", "./main < in.txt", None),
            ("", "./main $HOME", None),
            ("", "./main *.txt", None),
            ("", "./main 1; ./main 2", None),
            ("", "python3 -m pytest", None),
            ("", "python3 test_main.py", None),
            ("", "grep -c sorted main.py", None),
            ("", "./check.sh", None),
        ];
        for (setup, run, args) in table {
            let read = read(setup, run).ok().map(|it| it.args);
            assert_eq!(read, args.map(|args| args.iter().map(|it| it.to_string()).collect()), "{run}");
        }
    }
}
