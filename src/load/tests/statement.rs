//! Where a statement is found.

use super::load;
use crate::files::tests::folder;

#[test]
fn the_statement_is_found_by_its_name() {
    let table = [
        ("statement.pdf statement.txt problem.md", Some("statement.txt")),
        ("problem.html problem.md task.md", Some("problem.md")),
        ("task.md README.md", Some("task.md")),
        ("a.cpp A.html", Some("A.html")),
        ("statement/problem.de.tex statement/problem.en.tex", Some("statement/problem.en.tex")),
        ("problem_statement/problem.sv.tex", Some("problem_statement/problem.sv.tex")),
        ("statements/russian/problem.tex", Some("statements/russian/problem.tex")),
        ("a.cpp a.txt README.md b.md", None),
    ];
    for (paths, expected) in table {
        let problem = load(&folder(&[(paths, "")]));
        let name = problem.inputs.statement.as_ref().map(|path| problem.name_of(path));
        assert_eq!(name.as_deref(), expected, "{paths}");
    }
}
