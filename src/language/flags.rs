//! Adding the configs' `flags`, and those of a debug build, to a language's commands.

use std::path::{Path, PathBuf};

use super::definition::Language;
use super::template::{self, join};
use super::traits::Linkage;

/// The flags that name a path, in the same word or in the next.
pub const PATH_FLAGS: [&str; 7] = ["-I", "-L", "-isystem", "-iquote", "-idirafter", "-include", "-imacros"];

/// `path` as a config means it: from the home folder after `~/`, and otherwise from `base`.
pub fn config_path(path: &str, base: &Path) -> PathBuf {
    let in_home = Path::new(path).strip_prefix("~").ok();
    in_home.zip(std::env::home_dir()).map_or_else(|| base.join(path), |(rest, home)| home.join(rest))
}

/// `flags` with each path made absolute, since a compiler runs in the build's folder.
pub fn resolved(flags: &[String], root: &Path) -> Vec<String> {
    let whole = |path: &str| config_path(path, root).to_string_lossy().into_owned();
    let resolve = |(index, word): (usize, &String)| {
        let joined = PATH_FLAGS.iter().find_map(|flag| Some((flag, word.strip_prefix(flag)?)));
        let is_path = index > 0 && PATH_FLAGS.contains(&flags[index - 1].as_str())
            || word.starts_with("~/")
            || word.contains('.') && root.join(word).is_file();
        match joined {
            Some((flag, path)) if !path.is_empty() => format!("{flag}{}", whole(path)),
            None if is_path => whole(word),
            _ => word.clone(),
        }
    };
    flags.iter().enumerate().map(resolve).collect()
}

impl Language {
    pub(super) fn is_interpreted(&self) -> bool {
        self.compile.is_empty() || self.traits.syntax.linkage == Linkage::Scripts
    }

    /// False if its command is a shell script, in which nothing says where a flag would go.
    pub fn takes_flags(&self) -> bool {
        let command = if self.is_interpreted() { &self.run } else { &self.compile[0] };
        template::words(command).iter().any(|word| word == "{source}")
    }

    /// With its flags in its commands: the compiler's or, where there is none, the interpreter's.
    /// `flags` then holds all that was added. `root` is the problem folder.
    pub fn with_flags(mut self, root: &Path, debug: bool) -> Self {
        let profiles = self.traits.profiles;
        if debug {
            let ours = [profiles.checked_flags, profiles.debug_flags].into_iter().flat_map(template::words);
            self.flags.extend(ours.chain(std::mem::take(&mut self.debug_flags)));
            if !self.has_custom_run() {
                self.add_to_run(&template::words(profiles.debug_run_flags));
            }
        }
        self.flags = if self.takes_flags() { resolved(&self.flags, root) } else { Vec::new() };
        if self.flags.is_empty() {
            return self;
        }
        if self.is_interpreted() {
            self.add_to_run(&self.flags.clone());
            return self;
        }
        let chosen = self.traits.compiler.dialect_flag;
        let chosen = chosen.filter(|name| self.flags.iter().any(|flag| flag.starts_with(name)));
        if chosen.is_some() {
            self.compile.truncate(1);
        }
        self.compile = self.compile.iter().map(|command| self.add_to_compile(command, chosen)).collect();
        self
    }

    /// Without the flags that lead to the user's files or turn on their own code, since no judge has those.
    pub fn alone(mut self) -> Self {
        let is_known = |flag: &str| PATH_FLAGS.contains(&flag) || ["-D", "--cfg", "--extern"].contains(&flag);
        let without = |words: &[String]| {
            let (mut kept, mut words) = (Vec::new(), words.iter());
            while let Some(word) = words.next() {
                let value = if is_known(word) { words.next() } else { None };
                let is_own = (1..=word.len()).filter_map(|end| word.get(..end)).any(is_known);
                if !is_own || value.unwrap_or(word).contains("ONLINE_JUDGE") {
                    kept.extend([word].into_iter().chain(value).cloned());
                }
            }
            kept
        };
        self.flags = without(&self.flags);
        for command in &mut self.compile {
            let words = template::words(command);
            let kept = without(&words);
            if kept != words {
                *command = join(&kept);
            }
        }
        self
    }

    /// Whether one of its `flags` asks for a sanitizer, which cannot be linked statically.
    pub fn is_sanitized(&self) -> bool {
        self.flags.iter().any(|flag| flag.starts_with("-fsanitize="))
    }

    fn add_to_run(&mut self, flags: &[String]) {
        let mut words = template::words(&self.run);
        if !flags.is_empty() && !words.is_empty() {
            words.splice(1..1, flags.iter().cloned());
            self.run = join(&words);
        }
    }

    /// `replaced` is the flag by which the command names a dialect, if ours name another.
    fn add_to_compile(&self, command: &str, replaced: Option<&str>) -> String {
        let mut words = template::words(command);
        if let Some(name) = replaced
            && let Some(at) = words.iter().position(|word| word.starts_with(name))
        {
            let end = at + if words[at] == name { 2 } else { 1 };
            words.drain(at..end.min(words.len()));
        }
        let mut flags = self.flags.clone();
        if self.is_sanitized() {
            [&mut words, &mut flags].into_iter().for_each(|list| list.retain(|word| word != "-static"));
        }
        // A library must follow the files that use it, and other compilers take no flag after a file.
        let source = words.iter().position(|word| word == "{source}");
        let at = source.filter(|_| self.traits.syntax.linkage != Linkage::Objects).unwrap_or(words.len());
        words.splice(at..at, flags);
        join(&words)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::language::Languages;

    fn with(name: &str, flags: &str, debug: bool) -> Language {
        let language = Languages::built_in().named(name).unwrap().clone();
        Language { flags: template::words(flags), ..language }.with_flags(Path::new("/p"), debug)
    }

    fn last_compile(language: &Language) -> String {
        template::words(language.compile.last().unwrap()).join(" ")
    }

    #[test]
    fn flags_go_where_each_tool_takes_them() {
        let table = [
            ("cpp", "-Iinc -isystem lib -lgmp", "gnu++11 -O2", "-lm -I/p/inc -isystem /p/lib -lgmp"),
            ("cpp", "-std=c++23", "g++ -O2", "-lm -std=c++23"),
            ("rust", "--edition 2018", "rustc -O", "--edition 2018 {source} -o {binary}"),
            ("go", "-tags x", "go build", "-tags x {source}"),
        ];
        for (name, flags, start, end) in table {
            let command = last_compile(&with(name, flags, false));
            assert!(command.contains(start) && command.ends_with(end), "{command}");
        }
        assert_eq!(with("cpp", "-std=c++23", false).compile.len(), 1);
        assert_eq!(template::words(&with("python", "-O", false).run), ["python3", "-O", "{source}"]);
    }

    #[test]
    fn a_debug_build_has_its_checks_after_the_users_flags() {
        assert!(last_compile(&with("c", "-O3", true)).contains("-O3 -O0 -g -fsanitize=address"));
        assert!(with("java", "", true).run.starts_with("java -ea "));
        assert_eq!(with("c", "", true).run, "{binary}");
    }
}
