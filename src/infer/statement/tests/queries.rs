//! Rules on what earlier queries have left.

use super::*;

/// `kinds` are the items of the story's list, and the sample's lines are parted by `;`.
fn queries(kinds: &[&str], rules: &str, sample: &str) -> Derived {
    let story: String = kinds.iter().map(|kind| format!("\n- {kind}")).collect();
    let forms = kinds.iter().filter_map(|kind| Some(format!(" // {}", kind.split('`').nth(1)?)));
    let format =
        format!(r"$Q$ / $\text{{query}}_1$ / $\vdots$ / $\text{{query}}_Q${}", forms.collect::<String>());
    let rules = format!(r"$1 \le Q \le 9$ | {rules}");
    derive(&listed(&format!("Process the queries.\n{story}"), &rules, &format, &input(sample))).unwrap()
}

fn input(queries: &str) -> String {
    format!("{}\n{}", queries.split(';').count(), queries.replace(';', "\n"))
}

#[track_caller]
fn narrows(derived: &Derived, valid: &str, invalid: &[&str]) {
    assert!(!derived.unread.is_empty(), "a guess from verbs is not a reading");
    let invalid: Vec<String> = invalid.iter().map(|queries| input(queries)).collect();
    allows(derived, &[&input(valid)], &invalid.iter().map(String::as_str).collect::<Vec<_>>());
}

const PUSH: &str = "`1 x`: Append $x$ to the queue.";
const POP: &str = "`2`: Remove the first element of the queue, and print it.";
const X: &str = r"$1 \le x \le 9$";

#[test]
fn nothing_is_removed_from_an_empty_queue() {
    for rule in [
        "When a query of the second type is given, the queue is not empty.",
        "For each query of type $2$, the queue has at least one element.",
        "A query in the second format is given only if the queue is non-empty.",
        "If $t_i = 2$, the queue has one or more elements at that time.",
    ] {
        let derived = queries(&[PUSH, POP], &format!("{X} | {rule}"), "1 5;2");
        narrows(&derived, "1 1;1 2;2;2;1 3", &["2", "1 1;2;2", "2;1 1"]);
    }
    let pop = format!("{POP} It is guaranteed that the queue is not empty.");
    narrows(&queries(&[PUSH, &pop], X, "1 5;2"), "1 1;2", &["1 1;2;2"]);
}

#[test]
fn a_sample_shows_that_the_queue_starts_with_something() {
    let rules = format!("{X} | For each query of type $2$, the queue has at least two elements.");
    narrows(&queries(&[PUSH, POP], &rules, "1 5;2"), "1 1;1 1;2;2", &["2", "1 1;2;2"]);
}

#[test]
fn no_more_is_taken_than_was_put() {
    let kinds = ["`1 x c`: Put $c$ coins worth $x$ on the pile.", "`2 c`: Take the $c$ topmost coins."];
    let rules =
        r"$1 \le x, c \le 9$ | Whenever a query of type `2 c` is given, the pile has $c$ or more coins.";
    narrows(&queries(&kinds, rules, "1 1 3;2 2"), "1 1 9;1 1 2;2 8;2 3", &["1 9 2;2 3", "1 1 3;2 2;2 2"]);
}

#[test]
fn only_what_is_present_is_removed_and_only_what_is_absent_added() {
    let kinds = ["`1 x`: Insert $x$ into the bag.", "`2 x`: Erase $x$ from the bag."];
    let rules = format!("{X} | For each query of type $2$, the bag contains $x$.");
    narrows(&queries(&kinds, &rules, "1 5;2 5"), "1 3;1 3;2 3;2 3", &["1 3;2 4", "1 3;2 3;2 3"]);
    let rules = format!("{rules} | For each query of type $1$, the bag does not contain $x$.");
    narrows(&queries(&kinds, &rules, "1 5;2 5"), "1 3;2 3;1 3", &["1 3;1 3"]);
}

#[test]
fn a_present_value_is_told_by_its_noun_and_keeps_its_own_bounds() {
    let kinds = ["`1 x y`: Put ticket $x$ into drawer $y$.", "`2 x`: Print the tickets in drawer $x$."];
    let rules = r"For each query of type $1$, $1 \le x, y \le 9$. | For each query of type $2$, $1 \le x \le 5$. | For each query of type $2$, drawer $x$ is not empty.";
    narrows(&queries(&kinds, rules, "1 2 2;2 2"), "1 3 4;2 4;2 4", &["1 3 4;2 3", "1 3 6;2 6"]);
}

#[test]
fn the_kind_of_a_query_may_have_a_name() {
    let rules = r"$1 \le t_i \le 2$ | If $t_i = 1$, $3 \le x \le 4$. | There is at least one $i$ such that $t_i = 2$.";
    let derived = queries(&[PUSH, POP], rules, "1 3;2");
    assert_eq!(derived.unread, [""; 0]);
    allows(&derived, &[&input("2;1 4")], &[&input("2;1 5"), &input("1 4")]);
}
