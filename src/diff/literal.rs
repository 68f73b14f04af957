//! Reads a Python literal, as `ast.literal_eval` does, and also `inf`, `nan`, `float('inf')` and `frozenset(…)`.

/// Python's own parser goes no deeper.
const MOST_DEPTH: usize = 200;

#[derive(Debug, Clone)]
pub struct Literal<'a> {
    /// As it was written.
    pub text: &'a str,
    pub value: LiteralValue<'a>,
}

/// The order of the variants is that of sorting.
#[derive(Debug, Clone)]
pub enum LiteralValue<'a> {
    None,
    /// The real and the imaginary part. `True` is 1.
    Number(Box<[Numeral; 2]>),
    /// As UTF-8, but for lone surrogates.
    Text(Vec<u8>),
    Bytes(Vec<u8>),
    List(Vec<Literal<'a>>),
    Tuple(Vec<Literal<'a>>),
    Set(Vec<Literal<'a>>),
    Dict(Vec<[Literal<'a>; 2]>),
}

#[derive(Debug, Clone)]
pub struct Numeral {
    pub nearest: f64,
    /// The same for two numbers just if they are equal: all the digits of a whole one.
    pub exact: String,
    /// Decimal, with a point or an exponent if it is a float.
    pub token: String,
}

/// Where a text stops being a literal.
#[derive(Debug, PartialEq)]
pub struct LiteralError {
    pub offset: usize,
}

type LiteralResult<T> = Result<T, LiteralError>;

impl Numeral {
    fn of_float(value: f64) -> Self {
        // Minus zero is zero.
        let nearest = if value.is_nan() { f64::NAN } else { value + 0.0 };
        let token = format!("{nearest:?}");
        Self {
            nearest,
            exact: if nearest.fract() == 0.0 { format!("{nearest:.0}") } else { token.clone() },
            token,
        }
    }

    fn of_integer(is_negative: bool, digits: &str) -> Self {
        let exact = match digits.trim_start_matches('0') {
            "" => "0".into(),
            digits => format!("{}{digits}", if is_negative { "-" } else { "" }),
        };
        Self { nearest: exact.parse().unwrap_or_default(), token: exact.clone(), exact }
    }

    fn parse(is_negative: bool, word: &str) -> Option<Self> {
        let word = word.replace('_', "").to_ascii_lowercase();
        let radix = [("0x", 16), ("0o", 8), ("0b", 2)].into_iter().find(|it| word.starts_with(it.0));
        if let Some((_, radix)) = radix {
            return Some(Self::of_integer(
                is_negative,
                &u128::from_str_radix(&word[2..], radix).ok()?.to_string(),
            ));
        }
        if !word.is_empty() && word.bytes().all(|it| it.is_ascii_digit()) {
            let is_padded = word.starts_with('0') && !word.trim_start_matches('0').is_empty();
            return (!is_padded).then(|| Self::of_integer(is_negative, &word));
        }
        word.parse().ok().map(|value: f64| Self::of_float(if is_negative { -value } else { value }))
    }
}

/// `text` as one value of at most `most_parts` parts.
pub fn parse(text: &str, most_parts: usize) -> LiteralResult<Literal<'_>> {
    let mut reader = LiteralReader { text, at: 0, parts_left: most_parts };
    let literal = reader.tuple_or_value(0)?;
    if reader.peek().is_some() { reader.fail() } else { Ok(literal) }
}

struct LiteralReader<'a> {
    text: &'a str,
    at: usize,
    parts_left: usize,
}

impl<'a> LiteralReader<'a> {
    fn fail<T>(&self) -> LiteralResult<T> {
        Err(LiteralError { offset: self.at })
    }

    fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    /// The next character that is no blank and in no comment.
    fn peek(&mut self) -> Option<char> {
        loop {
            self.at = self.text.len() - self.rest().trim_ascii_start().len();
            match self.rest().chars().next() {
                Some('#') => self.at += self.rest().find('\n').unwrap_or(self.rest().len()),
                next => return next,
            }
        }
    }

    fn eat(&mut self, wanted: char) -> bool {
        let is_there = self.peek() == Some(wanted);
        self.at += usize::from(is_there);
        is_there
    }

    fn expect(&mut self, wanted: char) -> LiteralResult<()> {
        if self.eat(wanted) { Ok(()) } else { self.fail() }
    }

    fn since(&self, start: usize, value: LiteralValue<'a>) -> Literal<'a> {
        Literal { text: self.text[start..self.at].trim_ascii(), value }
    }

    /// Up to a `)` or the end.
    fn tuple_or_value(&mut self, depth: usize) -> LiteralResult<Literal<'a>> {
        let (start, first) = (self.at, self.value(depth)?);
        if self.peek() != Some(',') {
            return Ok(first);
        }
        let items = self.more(first, |reader| reader.value(depth))?;
        Ok(self.since(start, LiteralValue::Tuple(items)))
    }

    /// `first`, and each item that follows after a comma.
    fn more<T>(&mut self, first: T, item: impl Fn(&mut Self) -> LiteralResult<T>) -> LiteralResult<Vec<T>> {
        let mut items = vec![first];
        while self.eat(',') && self.peek().is_some_and(|next| !")]}".contains(next)) {
            items.push(item(self)?);
        }
        Ok(items)
    }

    fn value(&mut self, depth: usize) -> LiteralResult<Literal<'a>> {
        let (next, start) = (self.peek(), self.at);
        if depth > MOST_DEPTH || self.parts_left == 0 {
            return self.fail();
        }
        self.parts_left -= 1;
        let value = match next {
            Some(open @ ('(' | '[' | '{')) => self.bracketed(open, depth + 1)?,
            _ if self.string_prefix().is_some() => self.strings()?,
            _ => self.scalar(depth + 1)?,
        };
        Ok(self.since(start, value))
    }

    fn bracketed(&mut self, open: char, depth: usize) -> LiteralResult<LiteralValue<'a>> {
        self.at += 1;
        let (close, empty) = match open {
            '(' => (')', LiteralValue::Tuple(Vec::new())),
            '[' => (']', LiteralValue::List(Vec::new())),
            _ => ('}', LiteralValue::Dict(Vec::new())),
        };
        if self.eat(close) {
            return Ok(empty);
        }
        let item = |reader: &mut Self| reader.value(depth);
        let first = if open == '(' { self.tuple_or_value(depth)? } else { item(self)? };
        let value = match open {
            '(' => first.value,
            '[' => LiteralValue::List(self.more(first, item)?),
            _ if self.eat(':') => {
                let first = [first, item(self)?];
                let pair =
                    |reader: &mut Self| Ok([item(reader)?, reader.expect(':').and_then(|()| item(reader))?]);
                LiteralValue::Dict(self.more(first, pair)?)
            }
            _ => LiteralValue::Set(self.more(first, item)?),
        };
        self.expect(close).map(|()| value)
    }

    /// A name or a number, with the sign of its exponent.
    fn word(&mut self) -> &'a str {
        self.peek();
        let rest = self.rest();
        let is_decimal =
            rest.starts_with(|it: char| it.is_ascii_digit() || it == '.') && !rest.starts_with("0x");
        let ends = |(at, letter): &(usize, char)| match letter {
            '+' | '-' => !(is_decimal && rest[..*at].ends_with(['e', 'E'])),
            _ => !letter.is_ascii_alphanumeric() && !"._".contains(*letter),
        };
        let word = &rest[..rest.char_indices().find(ends).map_or(rest.len(), |it| it.0)];
        self.at += word.len();
        word
    }

    fn scalar(&mut self, depth: usize) -> LiteralResult<LiteralValue<'a>> {
        let error = LiteralError { offset: self.at };
        let is_negative = self.eat('-');
        let is_signed = is_negative || self.eat('+');
        let zero = || Numeral::of_integer(false, "0");
        let real = |real| LiteralValue::Number(Box::new([real, zero()]));
        let imaginary = |is_negative, word: &str| Numeral::parse(is_negative, word.strip_suffix(['j', 'J'])?);
        let value = match self.word() {
            "None" if !is_signed => Some(LiteralValue::None),
            word @ ("True" | "False") if !is_signed => {
                Some(real(Numeral::of_integer(false, if word == "True" { "1" } else { "0" })))
            }
            name @ ("set" | "frozenset" | "float") if self.peek() == Some('(') => {
                match (name, self.bracketed('(', depth)?) {
                    ("float", LiteralValue::Text(text)) => (String::from_utf8_lossy(&text).parse().ok())
                        .map(|it: f64| real(Numeral::of_float(if is_negative { -it } else { it }))),
                    ("float", _) => None,
                    (
                        _,
                        LiteralValue::Set(items) | LiteralValue::List(items) | LiteralValue::Tuple(items),
                    ) => (!is_signed).then_some(LiteralValue::Set(items)),
                    _ => None,
                }
            }
            word if word.ends_with(['j', 'J']) => {
                imaginary(is_negative, word).map(|it| LiteralValue::Number(Box::new([zero(), it])))
            }
            word => {
                let is_name = word.starts_with(|it: char| !it.is_ascii_digit() && it != '.');
                let first =
                    Numeral::parse(is_negative, word).filter(|_| !is_name || ["inf", "nan"].contains(&word));
                let is_minus = self.eat('-');
                let second =
                    if is_minus || self.eat('+') { imaginary(is_minus, self.word()) } else { Some(zero()) };
                first.zip(second).map(|(real, imaginary)| LiteralValue::Number(Box::new([real, imaginary])))
            }
        };
        value.ok_or(error)
    }

    /// The letters before the quote, in lower case, if a string starts here.
    fn string_prefix(&mut self) -> Option<String> {
        self.peek();
        let length = self.rest().bytes().take(3).position(|it| it == b'"' || it == b'\'')?;
        let prefix = self.rest()[..length].to_ascii_lowercase();
        ["", "r", "u", "b", "br", "rb"].contains(&prefix.as_str()).then_some(prefix)
    }

    /// Strings that stand side by side are one.
    fn strings(&mut self) -> LiteralResult<LiteralValue<'a>> {
        let (mut bytes, mut is_bytes) = (Vec::new(), false);
        while let Some(prefix) = self.string_prefix() {
            self.at += prefix.len();
            is_bytes |= prefix.contains('b');
            let long = ["'''", "\"\"\""].into_iter().find(|it| self.rest().starts_with(it));
            let quote = long.unwrap_or(&self.rest()[..1]);
            self.at += quote.len();
            while !self.rest().starts_with(quote) {
                let mut letters = self.rest().chars();
                let length = match letters.next() {
                    Some('\\') if !prefix.contains('r') => {
                        self.escape(is_bytes, &mut bytes)?;
                        continue;
                    }
                    Some('\\') => 1 + letters.next().map_or(0, char::len_utf8),
                    Some(letter) if letter != '\n' || long.is_some() => letter.len_utf8(),
                    _ => return self.fail(),
                };
                bytes.extend(&self.rest().as_bytes()[..length]);
                self.at += length;
            }
            self.at += quote.len();
        }
        Ok(if is_bytes { LiteralValue::Bytes(bytes) } else { LiteralValue::Text(bytes) })
    }

    fn escape(&mut self, is_bytes: bool, bytes: &mut Vec<u8>) -> LiteralResult<()> {
        let rest = &self.rest()[1..];
        let hexadecimal =
            |digits: usize| Some((u32::from_str_radix(rest.get(1..=digits)?, 16).ok()?, 1 + digits));
        let octal = rest.bytes().take(3).take_while(|it| (b'0'..=b'7').contains(it)).count();
        let simple = rest.chars().next().and_then(|letter| "\\'\"abfnrtv".find(letter));
        let read = match (rest.chars().next(), simple) {
            (Some('\n'), _) => {
                self.at += 2;
                return Ok(());
            }
            (_, Some(index)) => Some((b"\\'\"\x07\x08\x0c\n\r\t\x0b"[index].into(), 1)),
            (Some('x'), _) => hexadecimal(2),
            (Some('u'), _) if !is_bytes => hexadecimal(4),
            (Some('U'), _) if !is_bytes => hexadecimal(8),
            (Some('N'), _) if !is_bytes => None,
            _ if octal > 0 => u32::from_str_radix(&rest[..octal], 8).ok().map(|code| (code, octal)),
            _ => Some(('\\'.into(), 0)),
        };
        let Some((code, length)) = read else { return self.fail() };
        self.at += 1 + length;
        match char::from_u32(code) {
            _ if is_bytes => bytes.push(code as u8),
            Some(letter) => bytes.extend(letter.encode_utf8(&mut [0; 4]).bytes()),
            None => bytes.extend([0xff].into_iter().chain(code.to_be_bytes())),
        }
        Ok(())
    }
}
