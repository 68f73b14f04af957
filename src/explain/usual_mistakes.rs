//! The usual mistakes behind what compilers, sanitizers and runtimes say, in plain words.

use crate::language::Fault;

pub const FAILED_READ: &str = "this read fails: the input has ended, or is not what the format asks for";
const PAST_INPUT: &str = "it reads past the end of the input";

/// Words of a tool, and what they mean. The first that fits counts.
const MISTAKES: &[(&str, &str)] = &[
    ("uninitialized", "a variable is read before it is set"),
    ("UnboundLocalError", "a variable is read before it is set"),
    ("NameError", "a name is used that has no value yet, or is misspelt"),
    ("used as truth value", "`=` assigns; a comparison needs `==`"),
    ("assignment as a condition", "`=` assigns; a comparison needs `==`"),
    ("mathematical meaning", "`a < b < c` does not compare b with c; write `a < b && b < c`"),
    ("around comparison in operand", "the comparison is made before the bit operation; add brackets"),
    ("too many arguments for format", "the format has no place for one of the values"),
    ("expects a matching", "the format has a place with no value"),
    ("expects argument of type", "the format does not match the value's type"),
    ("format specifies type", "the format does not match the value's type"),
    ("non-void", "the function can end without returning a value"),
    ("empty body", "a `;` ends the statement before its body"),
    ("does not guard", "only the first statement belongs to it; the rest needs braces"),
    ("EOFError", PAST_INPUT),
    ("NoSuchElementException", "it reads past the end of the input, or of a collection"),
    ("InputMismatchException", "the input holds another kind of value than it reads"),
    ("not enough values to unpack", "there are fewer values than names to put them in"),
    ("invalid literal for int", "the text that it reads is not one whole number"),
    ("integer overflow", "the result is too large for its type"),
    ("with overflow", "the result does not fit in its type"),
];

/// Warnings that say nothing of what a program computes.
const MATTERS_OF_STYLE: &[&str] = &["within", "around arithmetic in operand", "ambiguous"];

pub fn is_style(warning: &str) -> bool {
    warning.starts_with("suggest") && MATTERS_OF_STYLE.iter().any(|mark| warning.contains(mark))
}

/// `cause`, after the mistake that it points to if that is known.
pub fn explained(cause: &str, fault: Fault) -> String {
    let numbers: Vec<&str> = cause
        .split(|c: char| !c.is_ascii_digit() && c != '-')
        .filter(|it| it.parse::<i64>().is_ok())
        .collect();
    // GCC's quotes depend on the locale.
    let types: Vec<&str> = cause.split(['\'', '‘', '’']).skip(3).step_by(2).collect();
    let mistake = match (&numbers[..], &types[..]) {
        ([index, length, ..], _) if fault == Fault::OutOfBounds && index == length => {
            Some("the index is one past the end; the last is the length less 1")
        }
        (_, [wanted, given])
            if cause.starts_with("format")
                && wanted.ends_with('*')
                && !given.contains('*')
                && !wanted.starts_with("char") =>
        {
            Some("`scanf` needs the variable's address; put `&` before it")
        }
        _ => MISTAKES.iter().find(|(mark, _)| cause.contains(mark)).map(|(_, mistake)| *mistake),
    };
    mistake.map_or(cause.into(), |mistake| format!("{mistake} ({cause})"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tools_words_give_the_mistake() {
        let table = [
            ("format '%d' expects argument of type 'int *', but argument 2 has type 'int'", "`scanf` needs"),
            (
                "format ‘%d’ expects argument of type ‘int *’, but argument 2 has type ‘float *’",
                "the format does",
            ),
            ("index 5 out of bounds for type 'int [5]'", "the index is one past"),
            ("index out of bounds: the len is 3 but the index is 3", "the index is one past"),
            ("Index -1 out of bounds for length 1", "Index -1"),
            ("EOFError: EOF when reading a line", PAST_INPUT),
        ];
        for (cause, start) in table {
            assert!(explained(cause, Fault::OutOfBounds).starts_with(start), "{cause}");
        }
    }
}
