//! Pairs inputs with answers by their names alone, in any of the usual layouts.
//!
//! A file's role is a word in its path: an extension (`1.in`), a part of its name (`in1.txt`, `sum.in.1`,
//! `I.1`) or a folder (`in/1.txt`). What is left without that word is its case's name.

use std::collections::HashMap;
use std::ops::Range;

use crate::files::{is_among, is_number, natural};

/// These give a file its role as its extension, as a part of its name, or as its folder.
const INPUT_WORDS: &[&str] = &["in", "inp", "input"];
const ANSWER_WORDS: &[&str] = &["ans", "out", "output", "answer", "expected"];
/// These mark an answer only as its extension. Other files have them too.
const ANSWER_EXTENSIONS: &[&str] = &["a", "ok", "sol", "exp"];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum FileRole {
    Input,
    Answer,
}

/// The files of a case, or of what fails to be one. The numbers index the paths given to `pair`.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct CaseFiles {
    pub name: String,
    pub inputs: Vec<usize>,
    pub answers: Vec<usize>,
    /// Its names could be nothing but a case's: `1.in`, where `input.txt` may be a scratch file.
    pub certain: bool,
}

impl CaseFiles {
    pub fn is_pair(&self) -> bool {
        self.inputs.len() == 1 && self.answers.len() == 1
    }
}

struct ParsedName {
    role: FileRole,
    name: String,
    certain: bool,
}

fn role_of(word: &str) -> Option<FileRole> {
    if is_among(INPUT_WORDS, word) {
        Some(FileRole::Input)
    } else {
        is_among(ANSWER_WORDS, word).then_some(FileRole::Answer)
    }
}

fn role_of_folder(name: &str) -> Option<FileRole> {
    let name = name.strip_suffix(['s', 'S']).filter(|name| name.len() > 4).unwrap_or(name);
    role_of(name.strip_prefix("expected_").unwrap_or(name))
}

/// Whether a folder of this name holds only inputs or only answers.
pub fn is_role_folder(name: &str) -> bool {
    role_of_folder(name).is_some()
}

/// Where each run of letters lies; `sampleInput` is two.
fn words(name: &str) -> Vec<Range<usize>> {
    let mut words: Vec<Range<usize>> = Vec::new();
    let mut after_lower = false;
    for (at, letter) in name.char_indices().filter(|(_, letter)| letter.is_alphabetic()) {
        let end = at + letter.len_utf8();
        match words.last_mut() {
            Some(word) if word.end == at && !(after_lower && letter.is_uppercase()) => word.end = end,
            _ => words.push(at..end),
        }
        after_lower = letter.is_lowercase();
    }
    words
}

/// `name` without `part`, and without the separator that this leaves doubled or dangling.
fn without(name: &str, part: Range<usize>) -> String {
    const SEPARATORS: [char; 4] = ['.', '_', '-', ' '];
    let (before, after) = (&name[..part.start], &name[part.end..]);
    match (before, after) {
        ("", _) => after.trim_start_matches(SEPARATORS).to_owned(),
        _ if after.is_empty() || after.starts_with(SEPARATORS) => {
            format!("{}{after}", before.trim_end_matches(SEPARATORS))
        }
        _ => format!("{before}{after}"),
    }
}

/// `file` without an extension that says only that it is data.
fn without_txt(file: &str) -> &str {
    match file.rsplit_once('.') {
        Some((stem, end)) if is_among(&["txt", "dat"], end) => stem,
        _ => file,
    }
}

/// What a file's own name says.
fn read_file_name(file: &str) -> Option<ParsedName> {
    let file = without_txt(file);
    if let Some((stem, extension)) = file.rsplit_once('.') {
        let parsed = |role, name: &str, certain| Some(ParsedName { role, name: name.into(), certain });
        if let Some(role) = role_of(extension) {
            return parsed(role, stem, true);
        }
        if is_among(ANSWER_EXTENSIONS, extension) {
            return parsed(FileRole::Answer, stem, is_number(stem));
        }
        let after_role = role_of(stem.rsplit('.').next().unwrap_or(stem)).is_some() && stem.contains('.');
        let numbered = extension.starts_with(|first: char| first.is_ascii_digit());
        match stem {
            "I" | "i" if numbered => return parsed(FileRole::Input, extension, true),
            "O" | "o" if numbered => return parsed(FileRole::Answer, extension, true),
            _ if numbered && extension != "7z"
                || after_role && extension.ends_with(|last: char| last.is_ascii_digit()) => {}
            _ => return None,
        }
    }
    let words = words(file);
    let (last, role) =
        words.iter().enumerate().rev().find_map(|(at, word)| Some((at, role_of(&file[word.clone()])?)))?;
    let mut part = words[last].clone();
    if let Some(before) = last.checked_sub(1).map(|at| &words[at])
        && part.start - before.end <= 1
        && ["expected", "correct", "accepted"].contains(&file[before.clone()].to_lowercase().as_str())
    {
        part.start = before.start;
    }
    let name = without(file, part);
    let certain = name.contains(|letter: char| letter.is_ascii_digit());
    Some(ParsedName { role, name, certain })
}

fn is_note(file: &str) -> bool {
    let stem = file.split('.').next().unwrap_or(file).to_lowercase();
    let left_by_a_tool = matches!(file, "nohup.out" | "gmon.out" | "Makefile.in" | "MANIFEST.in")
        || file.starts_with("slurm-") && file.ends_with(".out");
    let is_text = without_txt(file).len() == stem.len();
    left_by_a_tool || is_text && matches!(stem.as_str(), "readme" | "notes" | "note" | "todo" | "license")
}

fn read(path: &str) -> Option<ParsedName> {
    let mut folders: Vec<&str> = path.split('/').collect();
    let file = folders.pop().filter(|file| !is_note(file))?;
    let folder = folders.iter().enumerate().rev().find_map(|(at, name)| Some((at, role_of_folder(name)?)));
    let plain = without_txt(file);
    let own = read_file_name(file);
    let mut parsed = match (own, folder) {
        // `out/big_input.txt` answers `in/big_input.txt`, but `in/1.ans` is an answer wherever it lies.
        (Some(own), Some((_, role)))
            if own.role != role && !(own.role == FileRole::Answer && plain.contains('.')) =>
        {
            ParsedName { role, ..own }
        }
        (Some(own), _) => own,
        (None, Some((_, role))) if plain != file || !file.contains('.') => {
            ParsedName { role, name: plain.into(), certain: true }
        }
        (None, _) if is_number(file) => {
            ParsedName { role: FileRole::Input, name: file.into(), certain: false }
        }
        (None, _) => return None,
    };
    if let Some((at, _)) = folder {
        folders.remove(at);
    }
    if !folders.is_empty() {
        parsed.certain |= parsed.name.is_empty();
        folders.extend(Some(parsed.name.as_str()).filter(|name| !name.is_empty()));
        parsed.name = folders.join("/");
    }
    Some(parsed)
}

/// Sorts `paths`, which are relative to the cases folder, into sets in natural order.
pub fn pair(paths: &[&str]) -> Vec<CaseFiles> {
    let parsed_names: Vec<_> = paths.iter().map(|path| read(path)).collect();
    let mut by_name: HashMap<String, Vec<(usize, &ParsedName)>> = HashMap::new();
    for (index, parsed) in parsed_names.iter().enumerate() {
        if let Some(parsed) = parsed {
            by_name.entry(parsed.name.to_lowercase()).or_default().push((index, parsed));
        }
    }
    let mut sets = Vec::new();
    for mut files in by_name.into_values() {
        files.sort_by_key(|(index, parsed)| (&parsed.name, paths[*index]));
        // Letter case tells cases apart only where it has to.
        if files.iter().filter(|(_, parsed)| parsed.role == FileRole::Input).count() > 1 {
            sets.extend(files.chunk_by(|a, b| a.1.name == b.1.name).map(gather));
        } else {
            sets.push(gather(&files));
        }
    }
    // An input needs no role word when its answer has one: `big.txt` with `big.ans`.
    let unread = paths.iter().enumerate().filter(|(index, _)| parsed_names[*index].is_none());
    let plain: HashMap<&str, usize> = unread.map(|(index, path)| (without_txt(path), index)).collect();
    for set in &mut sets {
        if set.inputs.is_empty() {
            set.inputs.extend(plain.get(set.name.as_str()));
        }
        if set.name.is_empty() {
            set.name = "input".into();
        }
    }
    sets.sort_by(|a, b| natural(&a.name, &b.name));
    sets
}

fn gather(files: &[(usize, &ParsedName)]) -> CaseFiles {
    let mut set = CaseFiles::default();
    for (index, parsed) in files {
        if set.inputs.is_empty() {
            set.name.clone_from(&parsed.name);
        }
        set.certain |= parsed.certain;
        if parsed.role == FileRole::Input { &mut set.inputs } else { &mut set.answers }.push(*index);
    }
    set
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    /// Each set as `name=inputs>answers`.
    fn paired(paths: &str) -> String {
        let paths: Vec<&str> = paths.split(' ').collect();
        let side = |files: &[usize]| files.iter().map(|&index| paths[index]).collect::<Vec<_>>().join("+");
        let show = |set: &CaseFiles| format!("{}={}>{}", set.name, side(&set.inputs), side(&set.answers));
        pair(&paths).iter().map(show).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn every_layout_pairs() {
        let table = [
            ("sample-1", "sample-1.in", "sample-1.out"),
            ("0", "input/input0.txt", "output/output0.txt"),
            ("1", "in1.txt", "ans1.txt"),
            ("01", "01", "01.a"),
            ("max_00", "in/max_00.txt", "out/max_00.txt"),
            ("big", "in/big_input.txt", "out/big_input.txt"),
            ("1", "in/1.in", "out/1.in"),
            ("1", "inputs/1.in", "outputs/1.out"),
            ("1", "input/1.in", "input/1.ans"),
            ("1", "I.1", "O.1"),
            ("sum.1a", "sum.in.1a", "sum.out.1a"),
            ("sum.dummy.1", "sum.dummy.in.1", "sum.dummy.out.1"),
            ("SUM/test01/SUM", "SUM/test01/SUM.INP", "SUM/Test01/sum.out"),
            ("input", "input.txt", "expected_output.txt"),
            ("3", "3/in.txt", "3/out.txt"),
            ("a_sample", "a_sample_input.txt", "a_sample_output.txt"),
            ("sample1", "sampleInput1.txt", "sampleOutput1.txt"),
            ("1", "1.in.txt", "1.OUT.TXT"),
            ("big", "big.txt", "big.ans"),
            ("001", "001.dat", "001.ans"),
            ("all_in", "all_in.in", "all_in.ans"),
            ("n=1.5", "n=1.5.in", "n=1.5.ans"),
        ];
        for (name, input, answer) in table {
            assert_eq!(paired(&format!("{answer} {input}")), format!("{name}={input}>{answer}"));
        }
    }

    #[test]
    fn cases_come_in_natural_order() {
        assert_eq!(paired("10.in 2.in 1.in"), "1=1.in> 2=2.in> 10=10.in>");
    }

    #[test]
    fn letter_case_parts_cases_only_when_both_exist() {
        assert_eq!(paired("a.in A.in a.ans A.ans"), "A=A.in>A.ans a=a.in>a.ans");
    }

    #[test]
    fn doubles_and_orphans_are_kept_for_the_message() {
        assert_eq!(paired("1.in 1.ans 1.out 2.ans"), "1=1.in>1.ans+1.out 2=>2.ans");
    }

    #[test]
    fn other_files_are_no_cases() {
        assert_eq!(
            paired("input.spec notes.txt in/README.txt in/gen.py main.cpp check_output.py nohup.out"),
            ""
        );
    }

    proptest! {
        #![proptest_config(crate::files::tests::seeded())]
        #[test]
        fn no_file_is_in_two_sets(paths in prop::collection::vec("(in|out|I|É|ß|1|a|txt|[./_ ]){0,7}", 0..8)) {
            let sets = pair(&paths.iter().map(String::as_str).collect::<Vec<_>>());
            let mut used: Vec<_> = sets.iter().flat_map(|set| set.inputs.iter().chain(&set.answers)).collect();
            used.sort();
            prop_assert!(used.windows(2).all(|two| two[0] != two[1]));
        }
    }
}
