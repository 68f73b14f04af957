//! Where a new case is saved.

use super::load;
use crate::files::tests::folder;

#[test]
fn a_new_case_follows_the_layout() {
    let table = [
        ("a.c", "1 cases/1.in cases/1.ans", "cases/x.in cases/x.ans"),
        ("1.in 1.out 2.in 2.out 3.in", "4 4.in 4.out", "x.in x.out"),
        ("in1.txt ans1.txt", "2 in2.txt ans2.txt", "x.in x.ans"),
        (
            "test/sample-1.in test/sample-1.out",
            "sample-2 test/sample-2.in test/sample-2.out",
            "test/x.in test/x.out",
        ),
        ("tests/09 tests/09.a", "10 tests/10 tests/10.a", "tests/x.in tests/x.ans"),
        ("in/01.txt out/01.txt", "02 in/02.txt out/02.txt", "x.in x.ans"),
        ("stress-a1.in stress-a1.ans", "1 1.in 1.ans", "x.in x.ans"),
    ];
    for (paths, next, named) in table {
        let problem = load(&folder(&[(paths, "")]));
        let show =
            |it: &crate::problem::NewCase| [&it.input, &it.answer].map(|it| problem.name_of(it)).join(" ");
        let new = problem.new_case(None);
        assert_eq!(format!("{} {}", new.name, show(&new)), next);
        assert_eq!(show(&problem.new_case(Some("x"))), named);
    }
}
