//! Stderr: progress, notes, warnings and errors.

use parking_lot::Mutex;
use std::io::{IsTerminal, Write};
use std::time::Duration;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

use super::progress;
use super::terminal::style::{DIM, paint};
use super::terminal::{Verbosity, View};
use crate::diagnostic::Diagnostic;
use crate::event::{Event, Stage};
use crate::sys::console;
use crate::text::escape;

/// Work that is over sooner shows no bar, which would only flicker.
const BAR_DELAY: Duration = Duration::from_millis(150);

pub struct Console {
    pub view: View,
    live: bool,
    bar: Mutex<Option<Bar>>,
}

struct Bar {
    bar: ProgressBar,
    bounded: Option<bool>,
}

impl Console {
    pub fn new(view: View) -> Self {
        let capable =
            std::io::stderr().is_terminal() && std::env::var_os("TERM").is_none_or(|term| term != "dumb");
        let plain = anstream::AutoStream::choice(&std::io::stderr()) == anstream::ColorChoice::Never;
        Self { live: capable && !plain && view.verbosity > Verbosity::Quiet, view, bar: Mutex::default() }
    }

    pub fn event(&self, event: Event) {
        match event {
            Event::Progress { stage, done, total } if self.live => self.progress(stage, done, total),
            Event::Finished => self.clear(),
            Event::Found(finding) => self.note(&progress::finding(finding)),
            Event::Note(note) => self.note(&note),
            Event::Advice(advice) => self.note(&self.view.advice(&advice)),
            Event::Detail(detail) if self.view.verbosity == Verbosity::Verbose => {
                self.line(&paint(DIM, escape(detail)))
            }
            Event::Warning(warning) => self.line(&render(Level::WARNING, &warning, &self.view)),
            Event::Progress { .. } | Event::Detail(_) => {}
        }
    }

    fn note(&self, note: &str) {
        if self.view.verbosity > Verbosity::Quiet {
            self.line(&paint(DIM, format!("note: {}", escape(note))));
        }
    }

    pub fn error(&self, error: &Diagnostic) {
        self.line(&error_text(error, &self.view));
    }

    /// Takes the progress bar away, before a result is printed.
    pub fn clear(&self) {
        if let Some(Bar { bar, .. }) = self.bar.lock().take() {
            bar.finish_and_clear();
        }
    }

    fn line(&self, line: &str) {
        let print = || drop(anstream::stderr().write_all(format!("{line}\n").as_bytes()));
        match &*self.bar.lock() {
            Some(Bar { bar, .. }) => bar.suspend(print),
            None => print(),
        }
    }

    fn progress(&self, stage: Stage, done: u64, total: Option<u64>) {
        let mut slot = self.bar.lock();
        let Bar { bar, bounded } = slot.get_or_insert_with(|| {
            let bar = ProgressBar::with_draw_target(None, ProgressDrawTarget::hidden());
            reveal_later(&bar);
            Bar { bar, bounded: None }
        });
        if bounded.replace(total.is_some()) != Some(total.is_some()) {
            let layout = match total {
                Some(_) => {
                    "{spinner:.cyan} {bar:24.cyan/dim} {human_pos}/{human_len} {elapsed:.dim} {wide_msg}"
                }
                None => "{spinner:.cyan} {elapsed:.dim} {wide_msg}",
            };
            let style = ProgressStyle::with_template(layout).unwrap_or(ProgressStyle::default_bar());
            bar.set_style(match console::lacks_symbols() {
                true => style.progress_chars("=>-").tick_chars(r"|/-\ "),
                false => style.progress_chars("━╸─"),
            });
        }
        bar.update(|state| {
            state.set_len(total.unwrap_or(0));
            state.set_pos(done);
        });
        bar.set_message(escape(progress::stage(stage)));
    }
}

fn reveal_later(bar: &ProgressBar) {
    let bar = bar.downgrade();
    let _ = std::thread::Builder::new().spawn(move || {
        std::thread::sleep(BAR_DELAY);
        if let Some(bar) = bar.upgrade().filter(|bar| !bar.is_finished()) {
            bar.set_draw_target(ProgressDrawTarget::stderr());
            bar.enable_steady_tick(Duration::from_millis(100));
        }
    });
}

/// An error as text, for a report that lists several.
pub fn error_text(error: &Diagnostic, view: &View) -> String {
    render(Level::ERROR, error, view)
}

fn render(level: Level, diagnostic: &Diagnostic, view: &View) -> String {
    let mut group = Group::with_title(level.primary_title(escape(&diagnostic.message)));
    if let Some(place) = &diagnostic.place {
        let [before, spot, after] = place.excerpt.each_ref().map(|part| escape(part.replace('\t', " ")));
        // The renderer counts the column itself, which holds only if the line is whole.
        let whole = before.chars().count() + 1 == place.column;
        let file = if whole {
            escape(&place.file)
        } else {
            format!("{} (column {})", escape(&place.file), place.column)
        };
        let mark = AnnotationKind::Primary.span(before.len()..before.len() + spot.len());
        let mark = if place.label.is_empty() { mark } else { mark.label(escape(&place.label)) };
        group = group.element(
            Snippet::source(before + &spot + &after).line_start(place.line).path(file).annotation(mark),
        );
    }
    if let Some(help) = diagnostic.help.as_ref().map(|help| view.advice(help)) {
        group = group.element(Level::HELP.message(help.lines().map(escape).collect::<Vec<_>>().join("\n")));
    }
    Renderer::styled().render(&[group])
}
