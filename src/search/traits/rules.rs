//! Which fields an unread rule is about. Only their names tell, so this works in any language.

/// Whether `rule` has `name` as a word or in a formula, perhaps with a subscript.
pub fn names(rule: &str, name: &str) -> bool {
    let plain = |word: &str| word.replace(['_', '{', '}'], "");
    let mut words = rule.split(|letter: char| !letter.is_ascii_alphanumeric() && !"_{}'".contains(letter));
    words.any(|word| plain(word) == plain(name) || word.split('_').next() == Some(name))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_a_whole_word_with_or_without_a_subscript() {
        let table = [
            ("All w_{i} differ.", "w", true),
            ("(r_{1}, c_{1}) is free.", "r1", true),
            ("保证s中没有空格", "s", true),
            ("Bob's numbers differ.", "s", false),
            ("N is even.", "n", false),
        ];
        for (rule, name, is_named) in table {
            assert_eq!(names(rule, name), is_named, "{rule}");
        }
    }
}
