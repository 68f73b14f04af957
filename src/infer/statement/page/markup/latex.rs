//! LaTeX, as the problem packages of Kattis and Polygon have it.

use crate::infer::statement::page::block::{Blocks, CELL, TextBlock};
use crate::infer::statement::pattern::re;

pub fn blocks(text: &str) -> Vec<TextBlock> {
    let text = re!(r"(?m)(^|[^\\])%.*\n?").replace_all(text, "$1");
    let text = re!(r"\\begin\{problem\}\{[^}]*\}\{([^}]*)\}\{([^}]*)\}\{([^}]*)\}\{([^}]*)\}")
        .replace_all(&text, "input file: $1\n\noutput file: $2\n\ntime limit: $3\n\nmemory limit: $4\n\n");
    let structure = re!(
        r"\\(?:sub)*section\*?\{(?<heading>[^}]*)\}|\\(?<named>InputFile|OutputFile|Examples?|Notes?|Interaction)\b",
        r"|(?s:\\begin\{verbatim\}(?<lines>.*?)\\end\{verbatim\})|\\exmp\{(?<input>[^}]*)\}\s*\{(?<answer>[^}]*)\}",
        r"|(?s:\\begin\{tabular\}(?<table>.*?)\\end\{tabular\})",
        r"|\\(?<edge>begin|end)\{(?<environment>[a-z*]+)\}|\\item\b|\n[ \t]*\n",
    );
    let mut blocks = Blocks::default();
    let mut at = 0;
    for found in structure.captures_iter(&text) {
        let whole = found.get_match();
        blocks.text = inline(&text[at..whole.start()]);
        blocks.end_text();
        at = whole.end();
        let part = |name| found.name(name).map(|part| part.as_str());
        let lines = |text: &str| TextBlock::Lines(text.trim_start_matches('\n').to_owned());
        if let Some(heading) = part("heading").or(part("named")) {
            blocks.done.push(TextBlock::Heading(heading.trim_end_matches("File").to_owned()));
        }
        blocks.done.extend(part("lines").map(lines));
        blocks.done.extend(part("table").into_iter().flat_map(|body| table(body, inline)));
        for (name, heading) in [("input", "sample input"), ("answer", "sample output")] {
            blocks.done.extend(
                part(name).into_iter().flat_map(|text| [TextBlock::Heading(heading.into()), lines(text)]),
            );
        }
        if matches!(part("environment"), Some("itemize" | "enumerate")) {
            blocks.depth =
                if part("edge") == Some("begin") { blocks.depth + 1 } else { blocks.depth.saturating_sub(1) };
        }
    }
    blocks.text = inline(&text[at..]);
    blocks.end_text();
    blocks.done
}

/// The rows of a `tabular` or an `array`, whose `body` starts with the form of its columns.
pub fn table(body: &str, cell: impl Fn(&str) -> String) -> Vec<TextBlock> {
    let body = re!(r"^\s*\{([^{}]|\{[^{}]*\})*\}|\\(hline|(top|mid|bottom)rule|cline\{[^}]*\})")
        .replace_all(body, "");
    let mut blocks = Blocks::default();
    for row in re!(r"\\\\(\[[^\]]*pt\])?|\\cr\b").split(&body).filter(|row| !row.trim().is_empty()) {
        blocks.text = row.split('&').map(|text| format!("{CELL}{}", cell(text.trim()))).collect();
        blocks.end_text();
    }
    blocks.done
}

/// Running text without its commands. Formulas stay as they are.
fn inline(text: &str) -> String {
    let commands = re!(
        r"(?<formula>\$[^$]*\$)|[`']*(?:\\verb(?:\+(?<a>[^+]*)\+|\|(?<b>[^|]*)\||!(?<c>[^!]*)!)",
        r"|\\(?:texttt|t)\{(?<d>[^}]*)\}|\{\\tt (?<e>[^}]*)\})'*|`(?<f>[^`'$ ]+)'|``|''",
        r"|\\(?:emph|textbf|textit|problemname)\{(?<styled>[^}]*)\}|(?<space>~|\\\\|\\ )",
    );
    let replace = |found: &regex::Captures| {
        let part = |name| found.name(name).map(|part| part.as_str());
        match ["a", "b", "c", "d", "e", "f"].into_iter().find_map(part) {
            Some(literal) => format!("`{}`", literal.replace('\\', "")),
            None => part("formula")
                .or(part("styled"))
                .or(part("space").map(|_| " "))
                .unwrap_or_default()
                .to_owned(),
        }
    };
    commands.replace_all(text, replace).into_owned()
}
