//! A precompiled `<bits/stdc++.h>`, which takes most of the time out of compiling contest C++.
//!
//! It is offered through the include path, and only to a source that begins by including it, so it
//! cannot change what compiles. It is made in the background the second time that it is missed:
//! one compile does not repay it. A compile that fails with it, and names no line, is tried again without.

use std::collections::HashMap;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::thread::JoinHandle;

use parking_lot::Mutex;

use crate::content::Content;
use crate::exec::{Caps, Launcher};
use crate::fingerprint::Fingerprint;
use crate::interrupt::Interrupt;
use crate::language::{self, PATH_FLAGS, Syntax};
use crate::sys::files;
use crate::toolchain::context::{self, BuildContext};
use crate::toolchain::folder::{tidy, write};
use crate::toolchain::options::Options;
use crate::toolchain::store::{self, CacheKey, Product, Stored};
use crate::toolchain::{environment, inputs};
use crate::units::Bytes;

const ROOM: Bytes = Bytes::mib(1024);

/// A header that has failed so often is not made again. Some builds of MinGW crash on a large one.
const MOST_FAILURES: u64 = 2;

/// What is compiled, in the header's folder.
const SOURCE: &str = "all.h";

/// What follows the header there, to shorten the compiles that use it.
const ADDITION: &str = include_str!("precompiled_header.h");

/// Parts of the names of the functions that `ADDITION` leaves out. A call that this misses fails to link.
#[rustfmt::skip]
const LEFT_OUT: [&str; 13] = [
    "airy_", "bessel", "beta(", "betaf", "betal", "ellint", "expint", "hermite", "hyperg", "laguerre", "legendre",
    "neumann", "riemann_zeta",
];

/// Whether the build in `folder` is a precompiled header.
pub fn is_header(folder: &Path) -> bool {
    folder.join(SOURCE).is_file()
}

pub struct Headers {
    interrupt: Interrupt,
    making: Mutex<HashMap<CacheKey, Option<JoinHandle<()>>>>,
}

impl Headers {
    pub fn new(interrupt: &Interrupt) -> Self {
        // A header is made once, and serves later work too, so it outlasts work that is cancelled.
        Self { interrupt: interrupt.separate(), making: Mutex::default() }
    }

    /// The header for a compile of `text` by `words`, if it is ready.
    pub fn offer(&self, context: &BuildContext, words: &[String], text: &str) -> Option<Stored> {
        let (name, kind) = context.language.traits.compiler.precompiled?;
        let mut folders = language::header_folders(&context.language.flags, context.root);
        folders.extend(context.source.include.iter().chain([&context.source.path]).cloned());
        // It is made with the folders that the environment names.
        let inherited = language::header_folders(&[], context.root);
        folders.retain(|folder| !inherited.contains(folder));
        let is_wanted = begins_with_header(&context.language.traits.syntax, text, name)
            && !LEFT_OUT.iter().any(|part| text.contains(part));
        let has_own = folders.iter().any(|folder| folder.join(name).exists());
        // Clang takes no precompiled header from the include path.
        if context.language.custom || context.uses_clang() || !is_wanted || has_own {
            return None;
        }
        let (cache, key) = (context.cache, key(context, words));
        if let Some(stored) = Stored::find(cache, &key) {
            return Some(stored).filter(|stored| !is_hidden(stored, &folders));
        }
        // A search may not outlast its time for the sake of a copy that it can do without.
        if context.options.is_copy && !context.options.throwaway {
            return None;
        }
        let missed = cache.folder("missed").ok()?.join(key.as_str());
        let missed_before = fs::File::create_new(&missed).is_err()
            && missed.metadata().is_ok_and(|it| it.len() < MOST_FAILURES);
        if missed_before && cache.lasts() && files::room_for_programs(cache.root()) > Some(ROOM) {
            let mut making = self.making.lock();
            making
                .entry(key.clone())
                .or_insert_with(|| self.make(context, words, (name, kind), key, &missed));
        }
        None
    }

    /// Gives up the header for `words`, which has failed a source that compiles without it.
    pub fn withdraw(&self, context: &BuildContext, words: &[String]) {
        let key = key(context, words);
        store::forget(context.cache, &key);
        note_failures(context, &key, 1);
        self.making.lock().entry(key).or_insert(None);
        context.events.note(format!(
            "{} compiles only without the precompiled header, which has been discarded",
            context.source.name
        ));
    }

    /// No header is to be made for `words`, whose dialect the compiler does not know.
    pub fn rule_out(&self, context: &BuildContext, words: &[String]) {
        note_failures(context, &key(context, words), MOST_FAILURES);
    }

    fn make(
        &self,
        context: &BuildContext,
        words: &[String],
        (name, kind): (&'static str, &str),
        key: CacheKey,
        missed: &Path,
    ) -> Option<JoinHandle<()>> {
        // In an editor, several saves may come while it is being made.
        let is_free = |file: &fs::File| !matches!(file.try_lock(), Err(fs::TryLockError::WouldBlock));
        let turn = fs::File::open(missed).ok().filter(is_free)?;
        let cache = Arc::clone(context.cache);
        let draft = store::Draft::begin();
        let folder = store::new_folder(&cache).ok()?;
        let (stand_in, precompiled) = (folder.path().join(name), format!("{name}.gch"));
        fs::create_dir_all(stand_in.parent()?).ok()?;
        let words = bearing(context, words).into_iter().flat_map(|word| match word {
            "{source}" => vec!["-x", kind, SOURCE],
            "{binary}" => vec![precompiled.as_str()],
            word => vec![word],
        });
        // Nothing of the user's goes in, so it needs no sandbox, and all may share it.
        let measures = context.launcher.measures();
        let launcher = &mut Launcher::new(&self.interrupt, measures);
        let trusted =
            BuildContext { launcher, options: &Options::default(), warnings: String::new(), ..*context };
        let command =
            trusted.command(words.map(OsString::from).collect(), folder.path(), folder.path()).ok()?;
        context.events.note(format!("precompiling <{name}>, once, to speed up later builds"));
        let interrupt = self.interrupt.clone();
        let work = move || {
            let (_turn, mut launcher) = (turn, Launcher::new(&interrupt, measures));
            // The addition names the library's internals, which another version may not have.
            [ADDITION, ""].into_iter().find(|addition| {
                write(&folder.path().join(SOURCE), format!("#include <{name}>\n{addition}")).is_ok()
                    && launcher
                        .run(&command, &Content::default(), &Caps::generous(context::TIME))
                        .is_ok_and(|run| run.succeeded())
            })?;
            let read = inputs::listed(&folder.path().join(inputs::LIST), folder.path())?;
            // The compiler falls back on this where it cannot use the precompiled one.
            fs::write(stand_in, format!("#pragma GCC system_header\n#include_next <{name}>\n")).ok()?;
            tidy(folder.path());
            Some(draft.finish(&cache, Some(&key), folder, Product { inputs: read, ..Product::default() }))
        };
        std::thread::Builder::new().spawn(move || drop(work())).ok()
    }
}

/// Nothing outlives Blockhouse, so it waits for a header after it has reported.
impl Drop for Headers {
    fn drop(&mut self) {
        let making = self.making.get_mut();
        making.drain().filter_map(|(_, thread)| thread).for_each(|thread| drop(thread.join()));
    }
}

/// The file that says that a header was missed has a byte for each time that it failed.
fn note_failures(context: &BuildContext, key: &CacheKey, count: u64) {
    let Ok(missed) = context.cache.folder("missed") else { return };
    let file = fs::File::options().write(true).create(true).truncate(false).open(missed.join(key.as_str()));
    let _ = file.and_then(|file| file.set_len(file.metadata()?.len() + count));
}

/// The words of the compile that make a difference to a header. Warnings, linking and the user's own files and
/// folders do not, so all problems share one.
fn bearing<'w>(context: &BuildContext<'w>, words: &'w [String]) -> Vec<&'w str> {
    let (mut kept, mut words) = (Vec::new(), words.iter().chain(&context.options.flags).map(String::as_str));
    kept.extend(words.next());
    while let Some(word) = words.next() {
        let others = ["-W", "-l", "-static"];
        if PATH_FLAGS.contains(&word) {
            words.next();
        } else if word.starts_with("-Wp,")
            || !Path::new(word).has_root() && !PATH_FLAGS.iter().chain(&others).any(|it| word.starts_with(it))
        {
            kept.push(word);
        }
    }
    kept
}

fn key(context: &BuildContext, words: &[String]) -> CacheKey {
    CacheKey::of(
        Fingerprint::of("header")
            .with("compile", bearing(context, words))
            .with("addition", ADDITION)
            .with("tools", Vec::from_iter(context.tools))
            .with("environment", environment::for_building()),
    )
}

/// Whether one of the user's `folders` has a file that would take the place of a standard header.
fn is_hidden(header: &Stored, folders: &[PathBuf]) -> bool {
    let is_at_top = |file: &&PathBuf| {
        file.parent()
            .is_some_and(|it| it.ends_with("include") || it.parent().is_some_and(|it| it.ends_with("c++")))
    };
    let mut names = header.product.inputs.iter().filter(is_at_top).filter_map(|file| file.file_name());
    let folders: Vec<_> = folders.iter().filter(|folder| folder.is_dir()).collect();
    names.any(|name| folders.iter().any(|folder| folder.join(name).is_file()))
}

fn begins_with_header(syntax: &Syntax, text: &str, name: &str) -> bool {
    let code = syntax.code(text);
    let first = code.trim_start().lines().next().unwrap_or_default();
    first.replace([' ', '\t'], "").starts_with(&format!("#include<{name}>"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_source_that_begins_with_the_header_is_offered_it() {
        let begins_with_header =
            |text| begins_with_header(&language::traits_of("cpp").syntax, text, "bits/stdc++.h");
        assert!(begins_with_header("// by me\n/* a\nb */\n# include<bits/stdc++.h> // all\nint y;"));
        assert!(!begins_with_header("#define _GLIBCXX_DEBUG\n#include <bits/stdc++.h>\n"));
        assert!(!begins_with_header("#include <cstdio>\nint map, y1;\n"));
    }
}
