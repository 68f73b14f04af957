//! A formula in MathML, as TeX. MathJax leaves nothing else of one in text that is copied.

use html5gum::Token;

use crate::infer::statement::page::block::PICTURE;

const MOST_DEPTH: usize = 50;

/// Takes the `tokens` that follow `<math>`, up to its end. A formula that has its source with it is that source.
pub fn tex(tokens: &mut impl Iterator<Item = Token>) -> String {
    let mut open: Vec<(String, Vec<String>)> = vec![("math".into(), Vec::new())];
    let mut source = None;
    for token in tokens {
        let closed = match token {
            Token::StartTag(_) if open.len() >= MOST_DEPTH => return PICTURE.into(),
            Token::StartTag(tag) => {
                open.push((String::from_utf8_lossy(&tag.name).into_owned(), Vec::new()));
                Some(open.len() - 1).filter(|_| tag.self_closing)
            }
            Token::EndTag(tag) => open.iter().rposition(|(name, _)| name.as_bytes() == &tag.name[..]),
            Token::String(text) => {
                let text = String::from_utf8_lossy(&text).into_owned();
                let holds_text = |name: &str| ["mi", "mn", "mo", "mtext", "ms", "annotation"].contains(&name);
                open.last_mut().filter(|(name, _)| holds_text(name)).into_iter().for_each(|(_, parts)| {
                    parts.push(text.clone());
                });
                None
            }
            _ => None,
        };
        while let Some((name, parts)) = closed.filter(|from| open.len() > *from).and_then(|_| open.pop()) {
            let text = element(&name, &parts);
            match open.last_mut() {
                None => return source.unwrap_or(text),
                Some(_) if name == "annotation" => _ = source.get_or_insert(text),
                Some((_, around)) => around.push(text),
            }
        }
    }
    PICTURE.into()
}

/// An element that is not known makes its sentence unread, as a picture does.
fn element(name: &str, parts: &[String]) -> String {
    let group = |part: &String| if part.chars().count() == 1 { part.clone() } else { format!("{{{part}}}") };
    match (name, parts) {
        ("msub" | "munder", [base, below]) => format!("{base}_{} ", group(below)),
        ("msup" | "mover", [base, above]) => format!("{base}^{} ", group(above)),
        ("msubsup" | "munderover", [base, below, above]) => {
            format!("{base}_{}^{} ", group(below), group(above))
        }
        ("mfrac", [above, below]) => format!("\\frac{{{above}}}{{{below}}}"),
        ("msqrt", _) => format!("\\sqrt{{{}}}", parts.concat()),
        ("mi" | "mo", [word]) if word.len() > 1 && word.bytes().all(|byte| byte.is_ascii_alphabetic()) => {
            let is_function = ["min", "max", "gcd", "log", "mod"].contains(&word.as_str());
            if is_function { format!("\\{word} ") } else { word.clone() }
        }
        ("mspace", _) => " ".into(),
        ("mphantom" | "annotation-xml", _) => String::new(),
        ("math" | "semantics" | "mrow" | "mstyle" | "mpadded" | "annotation", _)
        | ("mi" | "mn" | "mo" | "mtext" | "ms", _) => parts.concat(),
        _ => PICTURE.into(),
    }
}
