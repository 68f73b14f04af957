//! What each command does. A workflow sends events and returns a result; it never prints.

pub mod audit;
pub mod cases;
pub mod doctor;
mod edited;
pub mod examiner;
pub mod explain;
pub mod grade;
pub mod guess;
pub mod init;
pub mod listen;
pub mod prepare;
pub mod reference;
pub mod run;
pub mod search;
pub mod stress;
pub mod watch;

use std::sync::atomic::{AtomicU64, Ordering};

use crate::event::{Event, Events};

/// Reports progress through a known number of steps, from any thread.
pub struct Steps<'a> {
    events: Events<'a>,
    label: &'a str,
    done: AtomicU64,
    total: u64,
}

impl<'a> Steps<'a> {
    pub fn begin(events: Events<'a>, label: &'a str, total: usize) -> Self {
        events(Event::Progress { label, done: 0, total: Some(total as u64) });
        Self { events, label, done: 0.into(), total: total as u64 }
    }

    pub fn advance(&self) {
        let done = self.done.fetch_add(1, Ordering::Relaxed) + 1;
        (self.events)(Event::Progress { label: self.label, done, total: Some(self.total) });
    }
}
