//! Markdown, HTML, LaTeX and pasted text, each read into the same blocks.

mod html;
mod latex;
mod markdown;
mod mathml;
mod pasted;

pub use super::block::TextBlock;
use crate::infer::statement::pattern::re;

/// Only a page, with its scripts and fonts, has reason to be longer.
const MOST_TEXT: usize = 512 << 10;
const MOST_TAGS: usize = 200_000;

fn has_headings(text: &str) -> bool {
    re!(r"(?m)^#{1,6} +[^ ]|^(```|~~~)|^\*\*Input|^Input\n(===|---)").is_match(text)
}

/// Whether `text` is HTML. A browser starts what it copies with `<meta`.
pub fn is_page(text: &str) -> bool {
    re!(r"(?i)^\s*<(!doctype|html|\?xml|meta )").is_match(text)
        || !has_headings(text) && re!(r"(?i)</(p|div|pre|h[1-6]|body)>").is_match(text)
}

/// `None` if it is too long. The markup is told from the text, since a page is often pasted into a file of any name.
pub fn blocks(text: &str) -> Option<Vec<TextBlock>> {
    if is_page(text) {
        return (text.matches('<').count() <= MOST_TAGS).then(|| html::blocks(text));
    }
    if text.len() > MOST_TEXT {
        return None;
    }
    Some(if re!(r"\\((sub)?section\*?\{|InputFile|problemname)").is_match(text) {
        latex::blocks(text)
    } else if has_headings(text) {
        markdown::blocks(text)
    } else {
        pasted::blocks(text)
    })
}
