//! Refuses a problem whose answers are regular expressions, if one of them is none or would pass any output.

use crate::content::Content;
use crate::diagnostic::{Diagnostic, Result};
use crate::diff::{self, Mode};
use crate::problem::{Case, Problem, RequiredStderr, read_case_folder};
use crate::text;

pub fn check(problem: &Problem) -> Result<()> {
    for case in &problem.cases {
        let rule = case.options.rule.as_ref().unwrap_or(&problem.rule);
        for (name, pattern) in if rule.mode == Mode::Regex { patterns(problem, case) } else { Vec::new() } {
            match diff::matches_anything(&pattern, rule) {
                Ok(false) => {}
                Ok(true) => {
                    return Err(Diagnostic::new(format!("the pattern in {name} matches any output")).help(
                        "use + in place of *, or anchor it with \\A and \\z; a case that states `exit` needs no answer",
                    ));
                }
                Err(cause) => {
                    return Err(Diagnostic::new(format!("{name} is no regular expression: {cause}")).help(
                        "put \\ before a character that stands for itself, or use `mode = \"contains\"`",
                    ));
                }
            }
        }
    }
    Ok(())
}

/// Each with the place where it stands. What cannot be read says so when a program is judged on it.
fn patterns(problem: &Problem, case: &Case) -> Vec<(String, Content)> {
    let answer = case.answer.iter().filter(|_| problem.checking.compares());
    let mut all = Vec::from_iter(answer.filter_map(|file| Some((file.name.clone(), file.load().ok()?))));
    if let (Some(RequiredStderr::Text(text)), Some(config)) = (&case.options.stderr, &case.config) {
        all.push((format!("`stderr` of {}", config.name), text.as_str().into()));
    }
    if let Some(folder) =
        case.options.expected.as_ref().filter(|_| case.answer.is_none() && case.options.searches_files())
    {
        let files = read_case_folder(folder, &problem.root).into_iter().flatten();
        let texts = files.filter(|(_, content)| !text::is_binary(content));
        all.extend(texts.map(|(name, content)| (problem.name_of(&folder.join(name)), content)));
    }
    all
}
