//! A precompiled `<bits/stdc++.h>`, which takes most of the time out of compiling contest C++.
//!
//! It is offered through the include path, and only to a source that begins by including it, so it
//! cannot change what compiles. It is made in the background the second time that it is missed:
//! one compile does not repay it.

use std::collections::HashMap;
use std::ffi::OsString;
use std::fs;
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::JoinHandle;

use super::site::{self, Site};
use super::store::{self, Key, Stored};
use super::{Options, Product, environment, inputs};
use crate::content::Content;
use crate::event::Event;
use crate::exec::{Caps, Launcher};
use crate::sys::files;
use crate::sys::interrupt::Interrupt;
use crate::units::Bytes;

const ROOM: Bytes = Bytes::mib(1024);

pub struct Headers {
    interrupt: Interrupt,
    making: Mutex<HashMap<Key, Option<JoinHandle<()>>>>,
}

impl Headers {
    pub fn new(interrupt: &Interrupt) -> Self {
        Self { interrupt: interrupt.clone(), making: Mutex::default() }
    }

    /// The header for a compile of `text` by `words`, if it is ready.
    pub fn offer(&self, site: &Site, words: &[String], text: &str) -> Option<Stored> {
        if site.language.name != "cpp"
            || site.language.custom
            || !begins_with_header(text)
            || has_own_header(site)
        {
            return None;
        }
        let cache = &site.toolchain.cache;
        // Warnings make no difference to a header.
        let flags: Vec<_> = site.options.flags.iter().filter(|flag| !flag.starts_with("-W")).collect();
        let key = Key::of(&("header", words, flags, site.tools, environment::for_building()));
        if let Some(stored) = Stored::find(cache, &key) {
            return Some(stored);
        }
        let missed_before = fs::File::create_new(cache.folder("missed").ok()?.join(key.as_str())).is_err();
        if missed_before && cache.lasts() && files::room_for_programs(cache.root()) > Some(ROOM) {
            let mut making = self.making.lock().unwrap_or_else(PoisonError::into_inner);
            making.entry(key.clone()).or_insert_with(|| self.make(site, words, key));
        }
        None
    }

    fn make(&self, site: &Site, words: &[String], key: Key) -> Option<JoinHandle<()>> {
        let cache = Arc::clone(&site.toolchain.cache);
        let draft = store::Draft::begin();
        let folder = store::new_folder(&cache).ok()?;
        let bits = folder.path().join("bits");
        fs::create_dir(&bits)
            .and_then(|()| fs::write(folder.path().join("all.h"), "#include <bits/stdc++.h>\n"))
            .ok()?;
        let words = words.iter().chain(&site.options.flags).flat_map(|word| match word.as_str() {
            "{source}" => vec!["-x", "c++-header", "all.h"],
            "{binary}" => vec!["bits/stdc++.h.gch"],
            "-lm" => vec![],
            word => vec![word],
        });
        // Nothing of the user's goes in, so it needs no sandbox, and all may share it.
        let launcher = &mut Launcher::new(&self.interrupt);
        let trusted = Site { launcher, options: &Options::default(), ..*site };
        let command =
            trusted.command(words.map(OsString::from).collect(), folder.path(), folder.path()).ok()?;
        (site.toolchain.events)(Event::Note(
            "precompiling <bits/stdc++.h>, once, to speed up later builds".into(),
        ));
        let interrupt = self.interrupt.clone();
        let work = move || {
            let run = Launcher::new(&interrupt)
                .run(&command, &Content::default(), &Caps::generous(site::TIME))
                .ok()?;
            let read = inputs::listed(&folder.path().join(inputs::LIST), folder.path())
                .filter(|_| run.succeeded())?;
            // The compiler falls back on this where it cannot use the precompiled one.
            fs::write(bits.join("stdc++.h"), "#pragma GCC system_header\n#include_next <bits/stdc++.h>\n")
                .ok()?;
            site::tidy(folder.path());
            Some(draft.finish(&cache, Some(&key), folder, Product { inputs: read, ..Product::default() }))
        };
        std::thread::Builder::new().spawn(move || drop(work())).ok()
    }
}

/// Nothing outlives Blockhouse, so it waits for a header after it has reported.
impl Drop for Headers {
    fn drop(&mut self) {
        let making = self.making.get_mut().unwrap_or_else(PoisonError::into_inner);
        making.drain().filter_map(|(_, thread)| thread).for_each(|thread| drop(thread.join()));
    }
}

fn has_own_header(site: &Site) -> bool {
    site.source.include.iter().chain([&site.source.path]).any(|folder| folder.join("bits/stdc++.h").exists())
}

fn begins_with_header(mut text: &str) -> bool {
    loop {
        text = text.trim_start();
        let comment = [("//", "\n"), ("/*", "*/")]
            .iter()
            .find_map(|(start, end)| text.strip_prefix(start)?.split_once(end));
        match comment {
            Some((_, rest)) => text = rest,
            None => {
                return text
                    .lines()
                    .next()
                    .unwrap_or_default()
                    .replace([' ', '\t'], "")
                    .starts_with("#include<bits/stdc++.h>");
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_source_that_begins_with_the_header_is_offered_it() {
        assert!(begins_with_header("// by me\n/* a\nb */\n# include<bits/stdc++.h> // all\nint y;"));
        assert!(!begins_with_header("#define _GLIBCXX_DEBUG\n#include <bits/stdc++.h>\n"));
        assert!(!begins_with_header("#include <cstdio>\nint map, y1;\n"));
    }
}
