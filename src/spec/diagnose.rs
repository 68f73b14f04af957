//! Why a walk stopped, as an error at a place in the spec or the input.

use super::model::Spec;
use super::walk::{StopCause, WalkStop, token};
use crate::case_input::InputPart;
use crate::diagnostic::Diagnostic;
use crate::shrink::Site;
use crate::text;

impl Spec {
    fn at(&self, diagnostic: Diagnostic, site: Site, label: &str) -> Diagnostic {
        diagnostic.at(&self.name, &self.source, self.sites[site as usize].span.clone(), label)
    }

    pub(super) fn mistake(&self, stop: &WalkStop) -> Diagnostic {
        let help = "narrow the ranges that it reads, or put a `require` before it";
        self.at(Diagnostic::new(stop.message.as_ref()).help(help), stop.site, "")
    }

    /// The error for a spec whose draws keep ending at `stop`.
    pub(super) fn unmet(&self, stop: &WalkStop) -> Diagnostic {
        let error = match stop.cause {
            StopCause::TooLarge => Diagnostic::new("this makes every input too large").help("lower it"),
            StopCause::Silent => {
                return self.at(
                    Diagnostic::new(stop.message.as_ref()).help("lower its count"),
                    stop.site,
                    "",
                );
            }
            _ => Diagnostic::new("almost no input meets this")
                .help("build the rule into the ranges, as in `l: 1..n, l..n`, or write a generator program"),
        };
        self.at(error, stop.site, &stop.message)
    }

    pub(super) fn invalid(&self, file: &str, input: &[u8], stop: &WalkStop) -> Diagnostic {
        if stop.cause == StopCause::Mistake {
            return self.mistake(stop);
        }
        if stop.cause == StopCause::Silent {
            return self.unmet(stop);
        }
        let span = self.sites[stop.site as usize].span.clone();
        let line = self.source[..span.start].matches('\n').count() + 1;
        let rule = self.source[span].lines().next().unwrap_or_default();
        let part = InputPart::all_in(input).into_iter().find(|(_, body)| stop.at <= body.end);
        let (file, input, at) = match part.filter(|_| self.has_parts()) {
            Some((part, body)) => {
                (format!("{file}, {part}"), &input[body.clone()], stop.at.saturating_sub(body.start))
            }
            None => (file.into(), input, stop.at),
        };
        let rest = &input[at..];
        let found = token(rest);
        let pasted = if found.is_ascii() { None } else { text::pasted(&input[..at + found.len()]) };
        let help = pasted.unwrap_or_else(|| format!("line {line} of {} says `{rule}`", self.name));
        // All that comes before the fault was matched, so it is UTF-8 and keeps its offsets.
        let text = String::from_utf8_lossy(&input[..input.len().min(at + 400)]);
        let span = at..at + found.len().max(1);
        Diagnostic::new(stop.message.as_ref()).help(help).at(&file, &text, span, "")
    }
}
