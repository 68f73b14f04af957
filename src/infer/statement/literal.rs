//! Numbers, texts and alphabets as a spec writes them.

/// `2e5` for 200000.
pub fn number(value: i128) -> String {
    let text = value.to_string();
    let digits = text.trim_end_matches('0');
    match text.len() - digits.len() {
        zeros @ 4.. => format!("{digits}e{zeros}"),
        _ => text,
    }
}

pub fn decimal(units: i128, places: u32) -> String {
    let digits = format!("{:0>width$}", units.unsigned_abs(), width = places as usize + 1);
    let (whole, fraction) = digits.split_at(digits.len() - places as usize);
    let text = format!("{}{whole}.{fraction}", if units < 0 { "-" } else { "" });
    text.trim_end_matches('0').trim_end_matches('.').to_owned()
}

pub fn quoted(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\""))
}

/// With runs as ranges, and a plain `-` last.
pub fn alphabet(letters: &str) -> String {
    let mut sorted: Vec<char> = letters.chars().filter(|letter| *letter != '-').collect();
    sorted.sort_unstable();
    sorted.dedup();
    let follows = |one: &char, next: &char| {
        *one as u32 + 1 == *next as u32 && one.is_ascii_alphanumeric() && next.is_ascii_alphanumeric()
    };
    let runs = sorted.chunk_by(follows).map(|run| match run {
        [first, _, _, .., last] => format!("{first}-{last}"),
        _ => run.iter().collect(),
    });
    quoted(&(runs.collect::<String>() + if letters.contains('-') { "-" } else { "" }))
}
