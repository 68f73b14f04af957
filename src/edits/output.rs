//! Edits to what a program prints, guided by the answers: prompts, labels, spelling, decimals and spacing.

use super::dialect::Dialect;
use super::edit::{Edit, EditKind};
use super::lines::{is_printed, is_statement, prints, reads};
use super::literal::{Format, unescaped};
use super::observations::Observations;
use super::patch::Patch;
use super::scope::Scopes;
use super::syntax::{Node, Tree};

pub fn patches(tree: &Tree, scopes: &Scopes, clues: &Observations) -> Vec<Patch> {
    let is_shown = |node: &Node| {
        let mut outer = node.lineage().take_while(|outer| !is_statement(*outer));
        outer.any(|outer| prints(outer) || outer.callee().is_some_and(|name| name.text() == "input"))
    };
    let formats: Vec<Format> = tree.nodes().filter_map(Format::of).filter(|it| is_shown(&it.node)).collect();
    let mut edits = Vec::new();
    formats.iter().for_each(|format| restyle(format, clues, &mut edits));
    if let Some(decimals) = clues.decimals() {
        edits.extend(tree.nodes().filter(|node| is_printed(*node)).filter_map(|node| round(node, decimals)));
    }
    let mut patches: Vec<Patch> = edits.into_iter().map(Patch::from).collect();

    let stray: Vec<&Format> = formats.iter().filter(|it| !stray_words(it, clues).is_empty()).collect();
    if stray.iter().flat_map(|it| stray_words(it, clues)).any(|word| clues.outputs.contains(&word)) {
        let last_read = tree.nodes().filter(|node| reads(*node)).last().map_or(0, |node| node.span().start);
        let cleaned: Vec<Edit> = stray.iter().map(|format| clean(format, scopes, clues)).collect();
        // A prompt may hold a number too, as in "Value 2 of 5:".
        let prompt = |format: &Format| remove_statement(format.node).filter(|edit| edit.span.end < last_read);
        let silenced = stray.iter().zip(&cleaned).map(|(it, edit)| prompt(it).unwrap_or(edit.clone()));
        for (mut edits, likelihood) in [(cleaned.clone(), 3.0), (silenced.collect(), 2.0)] {
            edits.dedup_by_key(|edit| edit.span.clone());
            patches.extend(Patch::new(edits, likelihood));
        }
        patches.extend(cleaned.into_iter().map(Patch::from));
    }
    patches
}

/// The words of `format` that no answer has.
fn stray_words(format: &Format, clues: &Observations) -> Vec<String> {
    let text = unescaped(&format.texts().join(" "));
    text.split_whitespace().filter(|word| !clues.is_in_an_answer(word)).map(str::to_owned).collect()
}

fn remove_statement(node: Node) -> Option<Edit> {
    let statement = node.lineage().find(|outer| outer.is("expression_statement"))?;
    let siblings = statement.parent().map_or(0, |block| block.parts().count());
    let nothing = match node.dialect() {
        Dialect::Python if siblings == 1 => "pass",
        _ if is_statement(statement) => "",
        _ => "{}",
    };
    (!statement.descendants().any(reads)).then(|| Edit::new(statement, nothing, EditKind::Text, 0.6))
}

/// Takes the stray words out of `format`, or spells them as an answer does.
fn clean(format: &Format, scopes: &Scopes, clues: &Observations) -> Edit {
    let (node, texts) = (format.node, format.texts());
    let edit = |text: String| Edit::new(node, text, EditKind::Text, 0.6);
    let end = if format.body.trim_end().ends_with("\\n") { "\\n" } else { "" };
    if !format.slots.is_empty() {
        let between =
            |text: &&'_ str| match unescaped(text).split_whitespace().all(|it| clues.is_in_an_answer(it)) {
                true => (*text).to_owned(),
                false => " ".to_owned(),
            };
        let mut kept: Vec<String> = texts.iter().map(between).collect();
        (kept[0], kept[texts.len() - 1]) = (String::new(), end.into());
        return edit(format.rebuilt(&kept, |index| format.slot(index).into()));
    }
    let letters = |text: &str| text.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "");
    let own = letters(&unescaped(format.body));
    let mut lines = clues.answers.iter().flat_map(|answer| answer.lines());
    if let Some(line) = lines.find(|line| !own.is_empty() && letters(line) == own && is_plain(line)) {
        return edit(format.with_body(&format!("{line}{end}")));
    }
    let statement = node.lineage().find(|outer| outer.is("expression_statement"));
    let is_value = |inner: Node| scopes.used_by(inner).is_some() || inner.is_call() && !prints(inner);
    let removal = statement.filter(|it| !it.descendants().any(is_value)).and_then(remove_statement);
    removal.unwrap_or_else(|| {
        let comma = node.source()[node.span().end..].starts_with(", ") && node.dialect() == Dialect::Python;
        let is_alone = node.parent().is_some_and(|list| list.parent().is_some_and(reads));
        let mut edit = edit(if comma || is_alone { String::new() } else { format.with_body("") });
        edit.span.end += if comma { ", ".len() } else { 0 };
        edit
    })
}

/// Whether `text` can stand in a format of any language as it is.
fn is_plain(text: &str) -> bool {
    text.len() <= 80 && !text.contains(|c: char| "%{}\\\"'".contains(c) || c.is_control() && c != '\n')
}

fn restyle(format: &Format, clues: &Observations, edits: &mut Vec<Edit>) {
    let (node, texts) = (format.node, format.texts());
    let mut push = |text: String, likelihood| edits.push(Edit::new(node, text, EditKind::Text, likelihood));
    let is_python = node.dialect() == Dialect::Python;
    let styled = |index: usize| {
        let slot = format.slot(index);
        let name = slot.split([':', '}']).next().unwrap_or_default();
        match (slot.chars().next_back(), clues.decimals(), clues.padding()) {
            (Some('f' | 'g' | 'e'), Some(decimals), _) => format!("%.{decimals}f"),
            (Some('d' | 'i'), _, Some(width)) => {
                format!("%0{width}{}", slot.trim_start_matches(|c: char| !c.is_alphabetic()))
            }
            (Some('}'), Some(decimals), _) => {
                format!("{name}:.{decimals}{}}}", if is_python { "f" } else { "" })
            }
            (Some('}'), _, Some(width)) => format!("{name}:0{width}}}"),
            _ => slot.to_owned(),
        }
    };
    push(format.rebuilt(&texts, styled), 1.0);
    // The answer's own text around as many numbers as there are slots.
    let answer = clues.answers.first().map_or("", |answer| answer.trim_end());
    for model in [answer, answer.lines().next().unwrap_or_default()].into_iter().filter(|it| is_plain(it)) {
        let mut around = around_numbers(model);
        if around.len() == texts.len() && !format.slots.is_empty() {
            around[texts.len() - 1] += if format.body.ends_with("\\n") { "\\n" } else { "" };
            push(format.rebuilt(&around, styled), 0.5);
        }
    }
    let bare = format.body.trim_end_matches("\\n").trim_end();
    for end in ["", " ", "\\n"].into_iter().filter(|_| !is_python) {
        push(format.with_body(&format!("{bare}{end}")), 0.1);
    }
}

/// The text before each number, and after the last, as a literal would spell it.
fn around_numbers(text: &str) -> Vec<String> {
    let (mut texts, mut rest) = (Vec::new(), text);
    while let Some(start) = rest.find(|c: char| c.is_ascii_digit()) {
        texts.push(rest[..start].trim_end_matches('-').replace('\n', "\\n"));
        rest = rest[start..].trim_start_matches(|c: char| c.is_ascii_digit() || c == '.');
    }
    texts.push(rest.replace('\n', "\\n"));
    texts
}

/// Prints `value` with so many decimals, where no format does.
fn round(value: Node, decimals: usize) -> Option<Edit> {
    let text = match value.dialect() {
        Dialect::Python => format!("format({}, \".{decimals}f\")", value.text()),
        Dialect::Java => format!("String.format(\"%.{decimals}f\", (double) {})", value.operand()),
        Dialect::Cpp if value.parent()?.is_binary() => {
            format!("std::fixed << std::setprecision({decimals}) << {}", value.text())
        }
        _ => return None,
    };
    Some(Edit::new(value, text, EditKind::Text, 0.5))
}
