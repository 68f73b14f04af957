//! Terms and ranges, as a spec writes them.

use super::writer::{HELD, Writer};
use crate::infer::statement::literal::{alphabet, number, quoted};
use crate::infer::statement::formula::term::{Function, Term};

impl Writer<'_> {
    pub fn range(&self, field: usize) -> String {
        let column = &self.model.columns[field];
        let end = |bounds: &[Term], function| match bounds {
            [only] => self.term(only),
            _ => self.term(&Term::Call(function, bounds.to_vec())),
        };
        let exact = column
            .lows
            .iter()
            .find(|low| column.highs.contains(low) && column.lows.len() + column.highs.len() == 2);
        exact.map_or_else(
            || format!("{}..{}", end(&column.lows, Function::Max), end(&column.highs, Function::Min)),
            |exact| self.term(exact),
        )
    }

    pub fn term(&self, term: &Term) -> String {
        self.operand(term, 0)
    }

    /// `term`, in brackets if it binds more loosely than `least`.
    fn operand(&self, term: &Term, least: u8) -> String {
        let (text, strength) = match term {
            Term::Number(value) => (number(*value), if *value < 0 { 4 } else { 9 }),
            Term::Field(field) if self.model.is_text(*field) => (format!("len({})", self.names[*field]), 9),
            Term::Field(field) => (self.names[*field].clone(), 9),
            Term::Letter(letter) => (quoted(&letter.to_string()), 9),
            Term::Index(scope) => (self.index(*scope), 9),
            Term::Held => (HELD.into(), 9),
            Term::Pass(pass) => (format!("at_{}", pass + 1), 9),
            Term::Apply('-', zero, right) if **zero == Term::Number(0) => {
                (format!("-{}", self.operand(right, 7)), 4)
            }
            Term::Apply(sign, left, right) => {
                let (written, strength) = match sign {
                    '∨' => (" or ", 1),
                    '∧' => (" and ", 2),
                    '<' => (" < ", 3),
                    '≤' => (" <= ", 3),
                    '=' => (" == ", 3),
                    '≠' => (" != ", 3),
                    '+' => ("+", 4),
                    '-' => ("-", 4),
                    '*' => ("*", 5),
                    '/' => ("/", 5),
                    '%' => ("%", 5),
                    _ => ("^", 6),
                };
                let left = self.operand(left, strength + u8::from(matches!(strength, 3 | 6)));
                (format!("{left}{written}{}", self.operand(right, strength + 1)), strength)
            }
            Term::Call(function, arguments) => {
                let inner =
                    arguments.iter().map(|argument| self.term(argument)).collect::<Vec<_>>().join(", ");
                let first = term.fields().first().map_or("", |&field| &self.names[field]);
                match function {
                    Function::Element => (format!("{first}[{}]", self.term(&arguments[1])), 9),
                    Function::Count(from, to) => {
                        (format!("count({first}, {})", alphabet(&String::from_iter(*from..=*to))), 9)
                    }
                    Function::Prime => (format!("prime({inner})"), 9),
                    Function::Gcd => (format!("gcd({inner})"), 9),
                    Function::If => (format!("if({inner})"), 9),
                    Function::Text => (format!("text({first})"), 9),
                    Function::Min => (format!("min({inner})"), 9),
                    Function::Max => (format!("max({inner})"), 9),
                    Function::Bars => (format!("max({inner}, -({inner}))"), 9),
                    Function::Sum | Function::Total => (format!("sum({inner})"), 9),
                    Function::Not => (format!("not ({inner})"), 2),
                    Function::Tuple | Function::Set => (format!("({inner})"), 9),
                }
            }
            Term::Decimal(..) | Term::Name(_) | Term::Dots => ("?".into(), 9),
        };
        if strength < least { format!("({text})") } else { text }
    }
}
