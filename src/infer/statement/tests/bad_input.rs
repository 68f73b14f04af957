//! Statements that nobody would write. They end soon, and no rule in them goes unheard.

use super::{derive, flat, told};

const FIRST: &str = r"The first line contains an integer $n$ ($1 \le n \le 9$).";

#[test]
fn an_endless_sentence_is_unread() {
    for piece in ["$a$, ", "a — ", "(", "\"a\", ", r"$1 \le n \le 5$, ", "整数表示的"] {
        let text = told(&format!("{FIRST}\n\n{} $n < 4$.", piece.repeat(60_000 / piece.len())), "3");
        let derived = derive(&text).unwrap();
        assert_eq!((flat(&derived).as_str(), derived.unread.len()), ("n: 1..9", 1), "{piece}");
    }
}

#[test]
fn sentences_are_unread_once_the_work_for_a_statement_is_done() {
    let costly = format!("{}b.\n\n", "a — ".repeat(240)).repeat(40);
    let derived = derive(&told(&format!("{FIRST}\n\n{costly}$n < 4$."), "3")).unwrap();
    assert!(derived.unread.iter().any(|line| line.contains("n < 4")), "{:?}", derived.unread);
}

#[test]
fn thousands_of_facts_give_no_spec() {
    let (names, limits) = (["n"; 90].join(","), ["2n"; 60].join(","));
    assert!(derive(&told(&format!("{FIRST} ${names} < {limits}$."), "3")).is_err());
}
