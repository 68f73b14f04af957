//! How a language writes the code that edits add.

#[derive(Clone, Copy)]
pub struct Spelling {
    /// Blocks go by indentation, and a statement ends with its line.
    pub is_indented: bool,
    pub and: &'static str,
    pub or: &'static str,
    pub not: &'static str,
    /// True, and then false.
    pub truths: [&'static str; 2],
    pub else_if: &'static str,
    pub else_break: &'static str,
    /// The statement that ends the program, or at least its main function.
    pub exit: Option<&'static str>,
    /// What a block holds when it does nothing.
    pub nothing: &'static str,
    /// Which of `//`, `//=` and `**` it has.
    pub rare_operators: &'static str,
    pub whole_division: &'static str,
    pub has_negative_remainders: bool,
    /// Types, and the one to put in their place.
    pub wider: &'static [(&'static [&'static str], &'static str)],
    pub narrower: &'static [(&'static [&'static str], &'static str)],
    /// The cast and the suffix that make a number 64 bits wide.
    pub long: Option<(&'static str, &'static str)>,
    /// A call of the standard `min`, `max` or `abs`, from that name and the arguments.
    pub call: fn(&str, &[&str]) -> Option<String>,
    /// The function that gives a collection's length.
    pub length: Option<&'static str>,
    /// The statement that sorts a variable, from its name and its declaration.
    pub sort: fn(&str, &str) -> Option<String>,
    /// The statement that, under a condition, prints a literal and ends the program.
    pub guard: fn(&str, &str) -> String,
    /// If a format's slots may be `{}`, what follows the `.2` in one that has two decimals.
    pub brace_slots: Option<&'static str>,
    /// Printing takes a list of values, and ends the line by itself.
    pub prints_lists: bool,
    /// What starts the names of the standard streams, which are no fields of the program's.
    pub system: Option<&'static str>,
}

impl Spelling {
    /// As most languages with braces have it.
    pub const USUAL: Self = Self {
        is_indented: false,
        and: "&&",
        or: "||",
        not: "!",
        truths: ["true", "false"],
        else_if: "else if",
        else_break: "else { break; }",
        exit: None,
        nothing: "",
        rare_operators: "",
        whole_division: "/",
        has_negative_remainders: true,
        wider: &[],
        narrower: &[],
        long: None,
        call: |name, arguments| Some(format!("{name}({})", arguments.join(", "))),
        length: None,
        sort: |_, _| None,
        guard: |condition, answer| format!("if ({condition}) {{ puts({answer}); return 0; }}"),
        brace_slots: None,
        prints_lists: false,
        system: None,
    };
}
