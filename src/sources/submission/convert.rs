//! Source that was handed in inside another kind of file: a notebook, or `ex1.py.txt`.

use std::path::{Path, PathBuf};

use serde_json::Value;

use super::files::Files;
use crate::files::{extension, stem};
use crate::language::Languages;
use crate::sys::Slashed;
use crate::text;

impl Files {
    /// Whether `convert` looks into a file of this name.
    pub fn may_hold_source(path: &Path, languages: &Languages) -> bool {
        let is = |wanted: &str| extension(path).eq_ignore_ascii_case(wanted);
        languages.of_file(path).is_none()
            && (is("ipynb") || is("txt") && languages.traits_of_file(&path.with_extension("")).is_some())
    }

    /// Replaces each file that holds source with that source.
    pub fn convert(&mut self, languages: &Languages) {
        let holders: Vec<PathBuf> =
            self.paths().filter(|path| Self::may_hold_source(path, languages)).map(Path::to_owned).collect();
        for holder in holders {
            let bytes = &self.contents[&holder];
            let sources = match extension(&holder).eq_ignore_ascii_case("txt") {
                true => vec![(holder.with_extension(""), bytes.clone())],
                false => notebook(&holder, &text::decode(bytes)).unwrap_or_default(),
            };
            for (mut path, source) in sources {
                let is_taken = |path: &Path| self.paths().any(|other| other.starts_with(path));
                if is_taken(&path) && self.contents.get(&path) != Some(&source) {
                    path.set_file_name(format!(
                        "{}_{}.{}",
                        stem(&path),
                        extension(&holder),
                        extension(&path)
                    ));
                }
                if !is_taken(&path) {
                    self.contents.insert(path.clone(), source);
                    self.converted.insert(path.clone(), holder.clone());
                }
                self.notes.push(format!("`{}` was read as `{}`", holder.slashed(), path.slashed()));
                self.contents.remove(&holder);
            }
        }
    }
}

/// The code cells of the Jupyter notebook at `path` as one file, and each file that a `%%writefile` cell makes.
fn notebook(path: &Path, json: &str) -> Option<Vec<(PathBuf, Vec<u8>)>> {
    let notebook: Value = serde_json::from_str(json).ok()?;
    let metadata = &notebook["metadata"];
    let is_plain = |name: &&str| {
        !name.is_empty()
            && !name.starts_with('.')
            && name.chars().all(|it| it.is_alphanumeric() || "._-".contains(it))
    };
    let stated = metadata["language_info"]["file_extension"].as_str().map(|it| it.trim_start_matches('.'));
    let kernel = metadata["kernelspec"]["language"].as_str().filter(|it| !it.starts_with("python"));
    let extension = Some(stated.or(kernel).unwrap_or("py")).filter(is_plain)?;
    let (mut files, mut program) = (Vec::new(), String::new());
    for cell in notebook["cells"].as_array()? {
        match cell["cell_type"].as_str()? {
            "code" => {}
            "markdown" | "raw" => continue,
            _ => return None,
        }
        let source: String = match &cell["source"] {
            Value::Array(lines) => lines.iter().filter_map(Value::as_str).collect(),
            whole => whole.as_str()?.into(),
        };
        let (first, rest) = source.trim_start().split_once('\n').unwrap_or((source.trim_start(), ""));
        let code = match first.split_whitespace().collect::<Vec<_>>()[..] {
            ["%%writefile" | "%%file", name] => {
                let written = path.with_file_name(Some(name).filter(is_plain)?);
                files.retain(|(earlier, _)| *earlier != written);
                files.push((written, rest.into()));
                continue;
            }
            ["%%time" | "%%capture", ..] => rest,
            [magic, ..] if magic.starts_with("%%") => continue,
            _ => &source,
        };
        code.lines().for_each(|line| program += &(without_magic(line) + "\n"));
    }
    if files.is_empty() || program.lines().any(|line| !matches!(line.trim(), "" | "pass")) {
        files.push((path.with_extension(extension), program.into()));
    }
    Some(files)
}

/// `%matplotlib inline` and `!pip install x` are for the notebook, and `%time f()` is `f()`.
fn without_magic(line: &str) -> String {
    let (indent, code) = line.split_at(line.len() - line.trim_start().len());
    let is_magic = code.strip_prefix(['%', '!']).is_some_and(|rest| rest.starts_with(char::is_alphabetic));
    // An indented `%n` may go on with an expression.
    let is_magic = is_magic && (indent.is_empty() || code.starts_with('!'));
    format!("{indent}{}", code.strip_prefix("%time ").unwrap_or(if is_magic { "pass" } else { code }))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_notebook_gives_its_code_cells_and_a_text_file_its_first_extension() {
        let cells = |cells: &[&str]| {
            let cells: Vec<_> =
                cells.iter().map(|it| serde_json::json!({"cell_type": "code", "source": it})).collect();
            serde_json::json!({ "cells": cells }).to_string()
        };
        let lines = r#"{"cells": [{"cell_type": "markdown", "source": ["Hi"]},
            {"cell_type": "code", "source": ["a = 1\n", "b = 2"]}, {"cell_type": "code", "source": ["f(a)"]}]}"#;
        let in_r = r#"{"metadata": {"kernelspec": {"language": "R"}}, "cells": []}"#;
        let table: [(&[(&str, &str)], &str); 10] = [
            (&[("x.ipynb", lines)], "x.py=a = 1\nb = 2\nf(a)\n"),
            (&[("x.IPYNB", &format!("\u{feff}{}", cells(&["%time f()", "%%bash\nls"])))], "x.py=f()\n"),
            (&[("x.ipynb", &cells(&["!pip install y\nn = (5\n  %m)"]))], "x.py=pass\nn = (5\n  %m)\n"),
            (&[("x.ipynb", &cells(&["%%writefile y.c\nint y;", "!gcc y.c"]))], "y.c=int y;"),
            (&[("x.ipynb", in_r)], "x.R="),
            (&[("x.ipynb", r#"{"cells": [{}]}"#)], r#"x.ipynb={"cells": [{}]}"#),
            (&[("x.ipynb", "{")], "x.ipynb={"),
            (&[("x.py.TXT", "1"), ("y.txt", "2")], "x.py=1 y.txt=2"),
            (&[("x.py", "1"), ("x.py.txt", "2")], "x.py=1 x_txt.py=2"),
            (&[("x.py", "1"), ("x.py.txt", "1")], "x.py=1"),
        ];
        for (given, wanted) in table {
            let contents = given.iter().map(|(name, text)| (name.into(), text.as_bytes().into())).collect();
            let mut files = Files { contents, ..Files::default() };
            files.convert(&Languages::built_in());
            let shown =
                files.contents.iter().map(|(path, it)| format!("{}={}", path.display(), text::decode(it)));
            assert_eq!(shown.collect::<Vec<_>>().join(" "), wanted);
        }
    }
}
