//! Markdown, HTML, LaTeX and pasted text, each read into the same blocks.

mod html;
mod latex;
mod markdown;
mod pasted;

pub use super::block::TextBlock;
use crate::infer::statement::pattern::re;

/// Only a page, with its scripts and fonts, has reason to be longer.
const MOST_TEXT: usize = 512 << 10;
const MOST_TAGS: usize = 200_000;

/// `None` if it is too long. The markup is told from the text, since a page is often pasted into a file of any name.
pub fn blocks(text: &str) -> Option<Vec<TextBlock>> {
    let has_headings = re!(r"(?m)^#{1,6} +[^ ]|^(```|~~~)|^\*\*Input|^Input\n(===|---)").is_match(text);
    if re!(r"(?i)^\s*<(!doctype|html|\?xml)").is_match(text)
        || !has_headings && re!(r"(?i)</(p|div|pre|h[1-6]|body)>").is_match(text)
    {
        return (text.matches('<').count() <= MOST_TAGS).then(|| html::blocks(text));
    }
    if text.len() > MOST_TEXT {
        return None;
    }
    Some(if re!(r"\\((sub)?section\*?\{|InputFile|problemname)").is_match(text) {
        latex::blocks(text)
    } else if has_headings {
        markdown::blocks(text)
    } else {
        pasted::blocks(text)
    })
}
