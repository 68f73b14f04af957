//! The many ways to write a formula, in TeX or Unicode, brought to one: `1≤a_{i}≤2*10^5`.

use regex::Captures;

use crate::infer::statement::pattern::re;

pub const RELATIONS: [char; 7] = ['<', '≤', '>', '≥', '=', '≠', '∈'];

pub fn plain(formula: &str) -> String {
    let text = formula.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "").replace("{,}", "");
    let text = re!(r"\\(?:[hv]space\*?|(?:text)?color|phantom) *\{[^}]*\}").replace_all(&text, " ");
    let font = re!(
        r"\\(?:text[a-z]*|math[a-z]+|operatorname|boldsymbol|underline|mbox|red|rm|it|b[fm]|tt) *\{([^{}]*)\}",
        r"|\{\\(?:rm|it|bf|tt) ([^{}]*)\}"
    );
    // The mark keeps a command before it from running on into the text.
    let text = font.replace_all(&text, "\u{200b}$1$2");
    let text = re!(r"\\([A-Za-z]+|.)")
        .replace_all(&text, |found: &Captures| command(&found[1]).unwrap_or(&found[0]).to_owned());
    let text = re!("[⁰¹²³⁴⁵⁶⁷⁸⁹⁻]+|[₀-₉ᵢⱼₙₘ]+").replace_all(&text, |found: &Captures| {
        let is_power = found[0].starts_with(['⁰', '¹', '²', '³', '⁴', '⁵', '⁶', '⁷', '⁸', '⁹', '⁻']);
        let digits: String = unicode_normalization::UnicodeNormalization::nfkc(&found[0]).collect();
        format!("{}{{{digits}}}", if is_power { '^' } else { '_' })
    });
    let text: String = text.chars().filter_map(sign).collect();
    let text =
        re!(r"\b([A-Za-z]+)(?:\[([^\[\],]+)\]|_(\w))\[([^\[\],]+)\]").replace_all(&text, "${1}_{$2$3,$4}");
    let text = re!(r"\b([A-Za-z]+)(?:\[([^\[\].…:]+)\]|_\(([^()]+)\))").replace_all(&text, "${1}_{$2$3}");
    let text = re!(r"∈ ?[NZ] ?[_^] ?(?:[+*]|\{[+*]\})").replace_all(&text, "∈N_1");
    let text = re!(r"\^(?:'|\{'\})").replace_all(&text, "'");
    let text =
        re!(r"< ?=|> ?=|! *=|==|\.( ?\.)+|\*( ?\*){2,}|…+").replace_all(
            &text,
            |found: &Captures| match &found[0] {
                "<=" | "< =" => "≤",
                ">=" | "> =" => "≥",
                "==" => "=",
                other if other.starts_with('!') => "≠",
                _ => "…",
            },
        );
    let text = re!(r"\b\d{1,3}(?:(?: +\d{3}|'\d{3})+|(?:,\d{3})*,000(?:,\d{3})*)\b")
        .replace_all(&text, |found: &Captures| found[0].replace([' ', ',', '\''], ""));
    let text = re!(r"([={] *)± *(\d+)").replace_all(&text, "$1-$2,$2");
    let text = re!(r"([\w{}]+) *≡ *(-?\w+) *(?:\( *(?:%|mod) *(\w+) *\)|% *(?:\{(\w+)\}|(\w+)))")
        .replace_all(&text, "($1-($2))%$3$4$5=0")
        // Any other congruence is a relation that is not read.
        .replace('≡', "=?");
    // Two bounds with only a space between them.
    let text =
        re!(r"([<≤] *(?:\d{2,}|[0-9* ]+\^\{?\d+\}?)) +([A-Za-z]\w* *[<≤])").replace_all(&text, "$1,$2");
    let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
    re!(r" ?([_^<≤>≥=≠∈]) ?").replace_all(&text, "$1").into_owned()
}

fn command(name: &str) -> Option<&str> {
    Some(match name {
        "le" | "leq" | "leqq" | "leqslant" => "≤",
        "ge" | "geq" | "geqq" | "geqslant" => "≥",
        "lt" => "<",
        "gt" => ">",
        "ne" | "neq" => "≠",
        "not" => "!",
        "in" => "∈",
        "times" | "cdot" | "ast" => "*",
        "pm" => "±",
        "equiv" => "≡",
        "pmod" => "%",
        "div" => "/",
        "prime" => "'",
        "land" | "wedge" => ",",
        "lceil" => " ceil(",
        "lbrack" => "[",
        "rbrack" => "]",
        "dots" | "ldots" | "cdots" | "vdots" | "ddots" | "dotsc" | "dotsb" | "sim" => "…",
        "{" | "lbrace" => "{",
        "}" | "rbrace" => "}",
        "lfloor" => "(",
        "rfloor" | "rceil" => ")",
        "lvert" | "rvert" | "vert" | "mid" | "|" => "|",
        "%" | "bmod" | "mod" => "%",
        "sum" | "Sigma" => "∑",
        "Rightarrow" | "implies" | "to" | "rightarrow" | "Longrightarrow" => "⇒",
        "dfrac" | "tfrac" | "frac" => " frac",
        "min" => " min",
        "max" => " max",
        "gcd" => " gcd",
        "ell" => "l",
        "_" => "_",
        "alpha" | "beta" | "gamma" | "delta" | "epsilon" | "theta" | "lambda" | "mu" | "sigma" | "omega" => {
            name
        }
        "Z" | "N" | "R" => name,
        "," | ";" | ":" | " " | "\\" | "quad" | "qquad" | "space" | "enspace" | "thinspace" => " ",
        "!" | "left" | "right" | "displaystyle" | "limits" | "textstyle" | "nolimits" | "(" | ")" => "",
        "big" | "bigl" | "bigr" | "Big" | "Bigl" | "Bigr" | "bigg" | "rm" | "it" | "bf" | "tt" | "bm"
        | "hat" => "",
        "mathbb" | "mathrm" | "mathbf" | "mathit" | "texttt" | "boldsymbol" | "forall" => "",
        _ => return None,
    })
}

fn sign(letter: char) -> Option<char> {
    Some(match letter {
        '≦' | '⩽' => '≤',
        '≧' | '⩾' => '≥',
        '×' | '·' | '⋅' | '∗' => '*',
        '−' | '–' => '-',
        '⋯' | '∼' | '⋮' | '︙' => '…',
        '⁄' => '/',
        '∣' => '|',
        '′' => '\'',
        '、' | '。' => ',',
        '⌊' => '(',
        '⌋' => ')',
        'Σ' => '∑',
        '~' => ' ',
        '\u{e}'..='\u{1f}' | '\u{200b}'..='\u{200f}' | '\u{2060}'..='\u{2064}' | '\u{feff}' | '$' | '∀' => {
            return None;
        }
        // Full-width signs, and italic letters as a formula is copied.
        '\u{1d400}'..='\u{1d7ff}' | '\u{ff01}'..='\u{ff5d}' | 'ℎ' | 'ℓ' | 'ℤ' | 'ℕ' => {
            unicode_normalization::UnicodeNormalization::nfkc([letter].into_iter()).next()?
        }
        _ => letter,
    })
}
