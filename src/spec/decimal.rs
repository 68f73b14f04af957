//! Writing a number.

/// Writes `value` divided by ten to the power `digits`.
pub fn decimal(text: &mut Vec<u8>, value: i128, digits: u32) {
    if value < 0 {
        text.push(b'-');
    }
    let start = text.len();
    // Dividing 128 bits is slow, and seldom needed.
    match u64::try_from(value.unsigned_abs()) {
        Ok(mut rest) => {
            while rest > 0 {
                text.push(b'0' + (rest % 10) as u8);
                rest /= 10;
            }
        }
        Err(_) => text.extend(value.unsigned_abs().to_string().bytes().rev()),
    }
    let digits = digits as usize;
    text.resize(text.len().max(start + digits + 1), b'0');
    if digits > 0 {
        text.insert(start + digits, b'.');
    }
    text[start..].reverse();
}

pub fn shown(value: i128, digits: u32) -> String {
    let mut text = Vec::new();
    decimal(&mut text, value, digits);
    String::from_utf8_lossy(&text).into_owned()
}
