//! Unit tests as the cases of a problem.

use std::path::Path;

use crate::config::Config;
use crate::diagnostic::{Diagnostic, Result};
use crate::files::{self, words};
use crate::formats::description::Description;
use crate::language::Form;
use crate::problem::{Case, CaseFile, Overrides, Root};
use crate::sources::UnitTests;
use crate::units::list;

/// Makes a case of each test that a handout names, or that the reference's run has listed. Until that run there are
/// none, and nothing can pass.
pub fn cases_into(
    root: Root,
    (config, flags): (&Config, &Overrides),
    is_handout: bool,
    found: &mut Description,
) -> Result<()> {
    let (supplied, set) = (&mut found.package.added.supplied, &mut found.cases);
    let reference = found.solutions.reference.as_ref().filter(|_| !is_handout);
    if let Some(Form::Code { entry, .. }) = reference.map(|it| &it.form)
        && supplied.imports(entry)
    {
        supplied.stem = Some(files::stem(entry).to_string());
    }
    let Some(tests) = &mut supplied.tests else { return Ok(()) };
    let is_case =
        |path: &Path| files::extension(path) == "in" && supplied.files.iter().all(|(_, it)| it != path);
    let has_files =
        || files::all_files(&root.join("cases")).is_ok_and(|all| all.iter().any(|it| is_case(it)));
    if flags.cases.is_some() || !is_handout && (has_files() || !set.cases.is_empty()) {
        return Err(Diagnostic::new(
            "a problem has either unit tests or cases with inputs, and this has both",
        )
        .help("make an exercise of each kind, or take out `tests` under [submission]"));
    }
    if config.call || found.checking.programs().next().is_some() || !found.checking.compares() {
        return Err(Diagnostic::new("unit tests cannot go with `call`, a checker or an interactor")
            .help("their assertions do the checking; take out one or the other"));
    }
    let names = match reference {
        Some(reference) => {
            let Some(listed) = flags.listed_tests.iter().find(|it| it.is_of(reference, tests)) else {
                set.errors.push(Diagnostic::new("the unit tests have not been listed"));
                return Ok(());
            };
            tests.release.clone_from(&listed.release);
            listed.names.clone()
        }
        None if is_handout => set.cases.drain(..).map(|case| case.name).collect(),
        None => {
            return Err(Diagnostic::new("unit tests need a reference, whose run says which tests there are")
                .help("name a right solution in blockhouse.toml, as in reference = \"solution/lab.py\""));
        }
    };
    set.searched = list(tests.files.iter().map(|it| root.name_of(&it.path)));
    set.cases = names.into_iter().map(|name| case(root, tests, name)).collect::<Result<_>>()?;
    set.cases.iter_mut().for_each(|case| case.hidden &= !is_handout);
    Ok(())
}

fn case(root: Root, tests: &UnitTests, name: String) -> Result<Case> {
    let file = tests.file_of(&name).ok_or_else(|| {
        Diagnostic::new(format!("the test `{name}` is in none of the files of tests"))
            .help("copy blockhouse.toml from the handout again")
    })?;
    let mut case = Case::new(name, CaseFile::held(&root.name_of(&file.path), ""), None);
    case.options.is_unit_test = true;
    // `test_hidden.py`, `hidden_test.py`, `test_lab_hidden.py` or `LabHiddenTest.java`, but no `test_hidden_markov.py`.
    let stem = words(&file.stem).concat();
    case.hidden = ["hidden", "hiddentest", "hiddentests"].iter().any(|end| stem.ends_with(end));
    Ok(case)
}
