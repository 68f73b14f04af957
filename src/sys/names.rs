//! The names that files can have. Each is a path within a folder, with `/` between its parts.

use std::collections::HashMap;

use unicode_normalization::UnicodeNormalization;

const DEVICES: [&str; 6] = ["CON", "PRN", "AUX", "NUL", "CONIN$", "CONOUT$"];

#[derive(Debug, Clone, Copy)]
pub struct NameRules {
    /// The names of devices, and some characters, as Windows does.
    reserves: bool,
    /// As the usual disks of Windows and macOS do.
    ignores_case: bool,
}

impl NameRules {
    pub const HERE: Self = Self { reserves: cfg!(windows), ignores_case: !cfg!(target_os = "linux") };
    /// For what users pass on to others.
    pub const EVERYWHERE: Self = Self { reserves: true, ignores_case: true };

    /// Why no file can be called `name`, or why that would not stay in its folder. It completes "`name` …".
    pub fn fault(self, name: &str) -> Option<&'static str> {
        name.split('/').find_map(|part| match part {
            "" | "." | ".." => Some("is not a path within its folder"),
            _ if !self.reserves => None,
            _ if part.contains(is_reserved) => Some("has a character that Windows does not allow in a name"),
            _ if part.ends_with(['.', ' ']) => {
                Some("has a name that ends in a dot or a space, which Windows drops")
            }
            _ => is_device(part).then_some("has a name that Windows keeps for a device"),
        })
    }

    /// The same for all names of one file.
    pub fn key(self, name: &str) -> String {
        if self.ignores_case { name.nfc().flat_map(char::to_uppercase).collect() } else { name.into() }
    }

    /// Each of `files` that cannot be written after those before it, with a sentence on why. Two names for the same
    /// content may share a file.
    pub fn unfit<T: PartialEq>(self, files: impl IntoIterator<Item = (String, T)>) -> Vec<(String, String)> {
        let mut seen: HashMap<String, (String, T)> = HashMap::new();
        let unfit = |(name, content): (String, T)| {
            let why = match (self.fault(name.strip_suffix('/').unwrap_or(&name)), seen.get(&self.key(&name)))
            {
                (Some(fault), _) => format!("`{name}` {fault}"),
                (_, Some((other, its))) if *its != content && *other != name => {
                    format!("`{other}` and `{name}` are one file where letter case does not count")
                }
                _ => {
                    seen.insert(self.key(&name), (name, content));
                    return None;
                }
            };
            Some((name, why))
        };
        files.into_iter().filter_map(unfit).collect()
    }
}

fn is_reserved(letter: char) -> bool {
    letter < ' ' || r#"<>:"\|?*"#.contains(letter)
}

/// An extension does not help: before Windows 11, `aux.c` is the device too.
fn is_device(part: &str) -> bool {
    let stem = part.split('.').next().unwrap_or(part).trim_end_matches(' ').to_uppercase();
    let port = stem.strip_prefix("COM").or(stem.strip_prefix("LPT"));
    DEVICES.contains(&&*stem)
        || port.is_some_and(|it| it.chars().count() == 1 && "0123456789¹²³".contains(it))
}

/// `name` if every system takes it, and otherwise one like it.
pub fn portable_name(name: &str) -> String {
    let portable = |part: &str| {
        let (before, after) = (is_device(part), part.is_empty() || part.ends_with(['.', ' ']));
        ["_".repeat(before.into()), part.replace(is_reserved, "_"), "_".repeat(after.into())].concat()
    };
    Vec::from_iter(name.split('/').map(portable)).join("/")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_that_some_system_refuses_has_a_portable_one() {
        let table = [
            ("con", "_con"),
            ("src/Aux.c", "src/_Aux.c"),
            ("nul .tar.gz", "_nul .tar.gz"),
            ("com1/lpt².h", "_com1/_lpt².h"),
            ("a./b ", "a._/b _"),
            ("C:/what?", "C_/what_"),
            (r"..\a", ".._a"),
            ("../a", ".._/a"),
            ("/a", "_/a"),
            ("console.c", "console.c"),
            ("com10/a.nul", "com10/a.nul"),
            ("题 1/.x", "题 1/.x"),
        ];
        for (name, portable) in table {
            assert_eq!(portable_name(name), portable);
            assert_eq!(NameRules::EVERYWHERE.fault(name).is_some(), name != portable, "{name}");
            assert_eq!(NameRules::EVERYWHERE.fault(portable), None);
        }
    }

    #[test]
    fn names_that_differ_in_case_share_a_file_only_for_the_same_content() {
        let files =
            [("É.h", 1), ("e\u{301}.h", 2), ("é.H", 1), ("in/", 0)].map(|(name, it)| (name.into(), it));
        let unfit = NameRules::EVERYWHERE.unfit(files);
        assert_eq!(Vec::from_iter(unfit.iter().map(|it| &it.0)), ["e\u{301}.h"]);
    }
}
