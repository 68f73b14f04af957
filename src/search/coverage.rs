//! Which lines of a program the inputs of a search have reached.

use std::collections::BTreeMap;

/// Only lines on which a simple statement starts are counted. One is reached when all of its statements are.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct LineCoverage {
    /// Each file with such lines, as it is shown, and for each line whether it was reached.
    pub files: Vec<(String, BTreeMap<usize, bool>)>,
    /// How many tests and stored cases were traced.
    pub traced: u64,
    /// Those are all that there were.
    pub is_complete: bool,
}

impl LineCoverage {
    pub fn lines(&self) -> usize {
        self.files.iter().map(|(_, lines)| lines.len()).sum()
    }

    pub fn unreached(&self) -> impl Iterator<Item = (&str, usize)> {
        self.files.iter().flat_map(|(file, lines)| {
            lines.iter().filter(|(_, is_reached)| !**is_reached).map(|(line, _)| (file.as_str(), *line))
        })
    }

    /// The file, the first and the last line of each run of unreached lines.
    pub fn stretches(&self) -> Vec<(&str, usize, usize)> {
        let unreached = Vec::from_iter(self.unreached());
        let runs = unreached.chunk_by(|one, next| (one.0, one.1 + 1) == *next);
        runs.map(|run| (run[0].0, run[0].1, run[run.len() - 1].1)).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stretch_holds_only_unreached_lines_of_one_file() {
        let first = [(2, true), (3, false), (4, false), (7, true), (9, false)];
        let files = vec![("a.c".into(), first.into()), ("a.h".into(), [(10, false)].into())];
        let coverage = LineCoverage { files, traced: 1, is_complete: true };
        assert_eq!((coverage.lines(), coverage.unreached().count()), (6, 4));
        assert_eq!(coverage.stretches(), [("a.c", 3, 4), ("a.c", 9, 9), ("a.h", 10, 10)]);
    }
}
