//! Edits to what a program prints, guided by the answers: prompts, labels, spelling, decimals and spacing.

use crate::edits::edit::{Edit, EditKind};
use crate::edits::observations::Observations;
use crate::edits::patch::Patch;
use crate::edits::rules::EditRules;
use crate::edits::syntax::SyntaxConstruct::*;
use crate::edits::syntax::{
    FormatString, Node, Spelling, Tree, Variables, is_printed, prints, reads, site, unescaped,
};

pub fn patches(tree: &Tree, rules: &EditRules, variables: &Variables, observed: &Observations) -> Vec<Patch> {
    let is_shown = |node: &Node| {
        let mut outer = node.lineage().take_while(|outer| !outer.is_statement());
        outer.any(|outer| prints(outer) || outer.calls("input"))
    };
    let formats: Vec<FormatString> =
        tree.nodes().filter_map(FormatString::of).filter(|it| is_shown(&it.node)).collect();
    let mut edits = Vec::new();
    formats.iter().for_each(|format| restyle(format, observed, &mut edits));
    if let Some(decimals) = observed.decimals() {
        let round = |value| Some(Edit::new(value, (rules.round)(value, decimals)?, EditKind::Text, 0.5));
        edits.extend(tree.nodes().filter(|node| is_printed(*node)).filter_map(round));
    }
    edits.extend(tree.nodes().filter_map(|node| answer_in_place(node, observed)));
    // Output that was left in from debugging.
    let acts = |node: Node| node.is(Assignment) && !node.is_in(For) || node.is(Jump | Return) || reads(node);
    let only_prints = |node: &Node| node.descendants().any(prints) && !node.descendants().any(acts);
    for statement in
        tree.nodes().filter(|it| it.is(ExpressionStatement | Loop) && it.is_statement()).filter(only_prints)
    {
        let removal = Edit::new(statement, statement.spelling().nothing, EditKind::Statement, 0.45);
        edits.push(removal.at(site::statement(statement)));
    }
    let mut patches: Vec<Patch> = edits.into_iter().map(Patch::from).collect();

    let stray: Vec<&FormatString> =
        formats.iter().filter(|it| !stray_words(it, observed).is_empty()).collect();
    if stray.iter().flat_map(|it| stray_words(it, observed)).any(|word| observed.outputs.contains(&word)) {
        let last_read = tree.nodes().filter(|node| reads(*node)).last().map_or(0, |node| node.span().start);
        let cleaned: Vec<Edit> = stray.iter().map(|format| clean(format, variables, observed)).collect();
        // A prompt may hold a number too, as in "Value 2 of 5:".
        let prompt =
            |format: &FormatString| remove_statement(format.node).filter(|edit| edit.span.end < last_read);
        let silenced = stray.iter().zip(&cleaned).map(|(it, edit)| prompt(it).unwrap_or(edit.clone()));
        for (mut edits, likelihood) in [(cleaned.clone(), 3.0), (silenced.collect(), 2.0)] {
            edits.dedup_by_key(|edit| edit.span.clone());
            patches.extend(Patch::new(edits, likelihood));
        }
        patches.extend(cleaned.into_iter().map(Patch::from));
    }
    patches
}

/// The answer, in place of a literal that is the wrong output itself, as an entry of a table is.
fn answer_in_place(node: Node, observed: &Observations) -> Option<Edit> {
    let (answer, output) = (observed.answers.first()?.trim(), observed.outputs.lines().next()?.trim());
    let text = match FormatString::of(node) {
        Some(literal) if literal.body == output && is_plain(answer) && !answer.contains('\n') => {
            literal.with_body(answer)
        }
        None if node.is(Number) && node.text() == output && answer.parse::<i32>().is_ok() => answer.into(),
        _ => return None,
    };
    let is_entry = node.is_in(Table) || node.is(Text);
    Some(Edit::new(node, text, EditKind::Constant, if is_entry { 0.6 } else { 0.1 }))
}

/// The words of `format` that no answer has.
fn stray_words(format: &FormatString, observed: &Observations) -> Vec<String> {
    let text = unescaped(&format.texts().join(" "));
    text.split_whitespace().filter(|word| !observed.is_in_an_answer(word)).map(str::to_owned).collect()
}

fn remove_statement(node: Node) -> Option<Edit> {
    let statement = node.enclosing(ExpressionStatement)?;
    let siblings = statement.parent().map_or(0, |block| block.parts().count());
    let nothing = match statement.is_statement() {
        true if siblings == 1 => node.spelling().nothing,
        true => "",
        false => "{}",
    };
    (!statement.descendants().any(reads)).then(|| Edit::new(statement, nothing, EditKind::Text, 0.6))
}

/// Takes the stray words out of `format`, or spells them as an answer does.
fn clean(format: &FormatString, variables: &Variables, observed: &Observations) -> Edit {
    let (node, texts) = (format.node, format.texts());
    let edit = |text: String| Edit::new(node, text, EditKind::Text, 0.6);
    let end = if format.body.trim_end().ends_with("\\n") { "\\n" } else { "" };
    if !format.slots.is_empty() {
        let between = |text: &&'_ str| match unescaped(text)
            .split_whitespace()
            .all(|it| observed.is_in_an_answer(it))
        {
            true => (*text).to_owned(),
            false => " ".to_owned(),
        };
        let mut kept: Vec<String> = texts.iter().map(between).collect();
        (kept[0], kept[texts.len() - 1]) = (String::new(), end.into());
        return edit(format.rebuilt(&kept, |index| format.slot(index).into()));
    }
    let letters = |text: &str| text.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "");
    let own = letters(&unescaped(format.body));
    let mut lines = observed.answers.iter().flat_map(|answer| answer.lines());
    if let Some(line) = lines.find(|line| !own.is_empty() && letters(line) == own && is_plain(line)) {
        return edit(format.with_body(&format!("{line}{end}")));
    }
    let statement = node.enclosing(ExpressionStatement);
    let is_value = |inner: Node| variables.used_by(inner).is_some() || inner.is(Call) && !prints(inner);
    let removal = statement.filter(|it| !it.descendants().any(is_value)).and_then(remove_statement);
    removal.unwrap_or_else(|| {
        let comma = node.source()[node.span().end..].starts_with(", ") && node.spelling().prints_lists;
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

fn restyle(format: &FormatString, observed: &Observations, edits: &mut Vec<Edit>) {
    let (node, texts) = (format.node, format.texts());
    let mut push = |text: String, likelihood| edits.push(Edit::new(node, text, EditKind::Text, likelihood));
    let Spelling { brace_slots, prints_lists, .. } = *node.spelling();
    let styled = |index: usize| {
        let slot = format.slot(index);
        let name = slot.split([':', '}']).next().unwrap_or_default();
        match (slot.chars().next_back(), observed.decimals(), observed.padding()) {
            (Some('f' | 'g' | 'e'), Some(decimals), _) => format!("%.{decimals}f"),
            (Some('d' | 'i'), _, Some(width)) => {
                format!("%0{width}{}", slot.trim_start_matches(|c: char| !c.is_alphabetic()))
            }
            (Some('}'), Some(decimals), _) => {
                format!("{name}:.{decimals}{}}}", brace_slots.unwrap_or_default())
            }
            (Some('}'), _, Some(width)) => format!("{name}:0{width}}}"),
            _ => slot.to_owned(),
        }
    };
    push(format.rebuilt(&texts, styled), 1.0);
    // The answer's own text around as many numbers as there are slots.
    let answer = observed.answers.first().map_or("", |answer| answer.trim_end());
    for model in [answer, answer.lines().next().unwrap_or_default()].into_iter().filter(|it| is_plain(it)) {
        let mut around = around_numbers(model);
        if around.len() == texts.len() && !format.slots.is_empty() {
            around[texts.len() - 1] += if format.body.ends_with("\\n") { "\\n" } else { "" };
            push(format.rebuilt(&around, styled), 0.5);
        }
    }
    if format.slots.is_empty() && is_plain(answer) && answer.contains(|c: char| c.is_ascii_digit()) {
        let end = if format.body.ends_with("\\n") { "\\n" } else { "" };
        let is_value = format.body.contains(|c: char| c.is_ascii_digit());
        let text = format.with_body(&format!("{}{end}", answer.replace('\n', "\\n")));
        edits.push(Edit::new(node, text, EditKind::Constant, if is_value { 0.3 } else { 0.03 }));
    }
    let bare = format.body.trim_end_matches("\\n").trim_end();
    for end in ["", " ", "\\n"].into_iter().filter(|_| !prints_lists) {
        edits.push(Edit::new(node, format.with_body(&format!("{bare}{end}")), EditKind::Text, 0.1));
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
