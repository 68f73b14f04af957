//! How a language spells the programs that `new` writes.

use super::scan::after_word;

/// In each form, `$1`, `$2` and `$3` stand for its parts.
pub struct Skeleton {
    /// Sections, each headed `@@ name`. A line `@name` stands for that section, and `@?name` does if the code calls
    /// `name`. Every language gives its functions and the methods of its `Reader` the same names.
    pub sections: &'static str,
    /// Keywords, and the names that the sections use.
    pub reserved: &'static str,
    pub has_big_integers: bool,
    pub comment: &'static str,
    pub statement: &'static str,
    /// The head of a block, and the line that ends it, if there is one.
    pub open: &'static str,
    pub close: Option<&'static str>,
    pub nothing: &'static str,
    /// Of an integer, a real number and a word.
    pub types: [&'static str; 3],
    pub list_type: &'static str,
    pub list: &'static str,
    /// A name, its value and its type; a name and the type of an empty list.
    pub declare: &'static str,
    pub declare_list: &'static str,
    pub append: &'static str,
    pub append_list: &'static str,
    pub last: &'static str,
    pub length: &'static str,
    /// An index and a count; an index, its first value and its last.
    pub repeat: &'static str,
    pub count_up: &'static str,
    pub while_loop: &'static str,
    /// `if`, `else if` and `else`.
    pub branches: [&'static str; 3],
    /// A condition, the value where it holds, and the value elsewhere.
    pub choose: &'static str,
    pub divide: &'static str,
    pub power: &'static str,
    /// `min` or `max`, and its two arguments.
    pub extreme: &'static str,
}

impl Skeleton {
    /// What to say after the name of a program, if its last `words` are those of a skeleton's `unfinished()`.
    pub fn unfinished(words: &str) -> Option<&'static str> {
        const UNFINISHED: &str = "is not finished: see its TODO";
        words.trim_end().ends_with(UNFINISHED).then_some(UNFINISHED)
    }

    /// `form` with its `parts` filled in.
    pub fn fill(form: &str, parts: &[&str]) -> String {
        let mut pieces = form.split('$');
        let first = pieces.next().unwrap_or_default().to_owned();
        pieces.fold(first, |text, piece| text + parts[usize::from(piece.as_bytes()[0] - b'1')] + &piece[1..])
    }

    pub fn section(&self, name: &str) -> &'static str {
        let mut sections = self.sections.split("@@ ").filter_map(|section| section.split_once('\n'));
        sections.find(|(own, _)| *own == name).map_or("", |(_, text)| text)
    }

    /// The section `name`, with its `heading` and its `code` where it has `@heading` and `@code`.
    pub fn program(&self, name: &str, heading: &[String], code: &[String]) -> String {
        let is_called =
            |name: &str| code.iter().any(|line| after_word(line, name).any(|it| it.starts_with('(')));
        let expand = |line: &str| {
            let (indent, rest) = line.split_at(line.len() - line.trim_start().len());
            let indented = |lines: &[String]| lines.iter().map(|line| format!("{indent}{line}\n")).collect();
            match rest.strip_prefix('@') {
                None => format!("{line}\n"),
                Some("heading") => indented(heading),
                Some("code") => indented(code),
                Some(name) => match name.strip_prefix('?') {
                    Some(name) if !is_called(name) => String::new(),
                    optional => self.section(optional.unwrap_or(name)).into(),
                },
            }
        };
        self.section(name).lines().map(expand).collect()
    }
}
