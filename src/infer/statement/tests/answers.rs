//! Which answers are signs of an invalid input.

use super::*;

fn is_odd(story: &str, rule: &str, answer: &str) -> bool {
    let text = listed(story, &format!(r"$1 \le N \le 9$ | {rule}"), "$N$", "2");
    let text = format!("{text}\n## Sample Output 1\n\n```\n7\n```\n");
    Statement::read(&text).answer_form(&derive(&text).unwrap().unread).implausible_answer(answer).is_some()
}

#[test]
fn a_stated_bound_on_the_answer_is_exact() {
    for (rule, most) in [
        ("The answer is at most $100$.", 100),
        ("The correct answer is less than $10^{18}$.", 10i128.pow(18) - 1),
        ("The height of the tower does not exceed $2^{60}$.", 1 << 60),
        ("The answer fits in a signed $64$-bit integer.", i64::MAX.into()),
    ] {
        let odd = [most, most + 1, -most - 1].map(|value| is_odd("", rule, &format!("3 {value}\n")));
        assert_eq!(odd, [false, true, true], "{rule}");
        assert!(is_odd("", rule, &"9".repeat(50)), "{rule}");
    }
    assert!(!is_odd("", "The height of the tower is at most $100$.", "101"));
}

#[test]
fn a_placeholder_is_odd_unless_the_statement_allows_it_or_is_read_whole() {
    let (unread, read) = ("A solution exists.", "$N$ is even.");
    for (answer, allowance) in [
        ("-1", "If there is none, print $-1$."),
        ("inf", "It may be `INF`."),
        ("\n", "You may print an empty line."),
    ] {
        let odd =
            [("", unread), (allowance, unread), ("", read)].map(|(story, rule)| is_odd(story, rule, answer));
        assert_eq!(odd, [true, false, false], "{answer}");
    }
    assert!(!is_odd("", unread, "0 -12 info"));
}

#[test]
fn a_refusal_is_odd_where_a_solution_is_promised_and_nothing_mentions_it() {
    let (promise, other) = ("It is guaranteed that a solution exists.", "The tower is stable.");
    for answer in ["NO", "7\nImpossible\n", "-1"] {
        let story = "Weights may be negative.";
        assert_eq!([promise, other].map(|rule| is_odd(story, rule, answer)), [true, false], "{answer}");
    }
    assert!(!is_odd("Say `NO` to a wrong order.", promise, "NO"));
    assert!(!is_odd("", promise, "no more"));
}
