//! Trying a language's compile commands on a unit: each dialect, and within it each way to link and each fallback.

use std::collections::VecDeque;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use super::plain_copies::{self, PlainCopies};
use super::precompiled_header::Headers;
use super::retry::{Retry, worth_retrying};
use super::unit::CompileUnit;
use crate::content::Content;
use crate::diagnostic::{Context, Result};
use crate::language::{self, Fallback, Language, Linkage, template};
use crate::sys::{LIST_SEPARATOR, files};
use crate::toolchain::context::BuildContext;
use crate::toolchain::failure::{BuildFailure, Cause};
use crate::toolchain::folder::{COPIES, SCRATCH, binary_name};
use crate::toolchain::store::{Product, Stored};
use crate::toolchain::{clang, environment, fork_server, host, inputs};
use crate::verdict::Verdict;

/// In the folder of a build with fewer checks than were asked for: what its compiler has not.
pub const LACKING: &str = "lacking";

/// Tries each dialect, and gives the first to succeed.
pub fn first_that_compiles(
    context: &mut BuildContext,
    headers: &Headers,
    unit: &CompileUnit,
) -> Result<Result<Product, BuildFailure>> {
    let mut first: Option<BuildFailure> = None;
    let only = context.options.experiment.map(|experiment| experiment.dialect);
    let commands = context.language.compile.iter().map(|command| words_of(context.language, command));
    let mut pending: VecDeque<_> =
        commands.enumerate().filter(|(index, _)| only.is_none_or(|only| only == *index)).collect();
    while let Some((index, words)) = pending.pop_front() {
        // Only the newest dialect that the compiler knows is worth a header.
        let is_newest = first.as_ref().is_none_or(|it| it.cause == Cause::UnknownDialect);
        let mut header = is_newest.then(|| headers.offer(context, &words, &unit.text)).flatten();
        let mut linked = link(context, unit, &words, header.as_ref())?;
        let failure = linked.as_ref().err();
        let retry = failure.map(|unbuilt| worth_retrying(context, unbuilt, &unit.files[0], &unit.text));
        // An experiment is expected to fail, and its failure is no verdict.
        if retry == Some(Retry::Everything) && only.is_none() && header.take().is_some() {
            linked = link(context, unit, &words, None)?;
            if linked.is_ok() {
                headers.withdraw(context, &words);
            }
        }
        if linked.as_ref().is_err_and(|unbuilt| unbuilt.cause == Cause::UnknownDialect) {
            headers.rule_out(context, &words);
            if let Some(older) = in_older_dialect(context.language, &words) {
                pending.push_front((index, older));
            }
        }
        match linked {
            Ok(serves_forks) => {
                let inputs = read_by(context, unit, &words, header);
                return Ok(Ok(Product { dialect: index, serves_forks, inputs, ..Product::default() }));
            }
            // A compiler that was stopped would only be stopped again.
            Err(unbuilt) if unbuilt.cause == Cause::Stopped => return Ok(Err(unbuilt)),
            Err(unbuilt) if is_newest => first = Some(unbuilt),
            Err(_) => {}
        }
        if retry == Some(Retry::Nothing) {
            break;
        }
    }
    Ok(first.map_or(Ok(Product::default()), Err))
}

/// A `command` of `language`, with what it takes for this system's tools to act as others do.
pub fn words_of(language: &Language, command: &str) -> Vec<String> {
    let mut words = template::words(command);
    if !language.custom && !words.is_empty() {
        let locale = language.traits.compiler.locale_flags.iter().filter(|_| !host::HEEDS_LOCALE);
        let library = host::STANDARD_LIBRARY_FLAGS
            .iter()
            .filter(|_| language.traits.syntax.linkage == Linkage::Objects);
        words.splice(1..1, locale.chain(library).map(|flag| (*flag).to_owned()));
    }
    words
}

/// `words` for a compiler that is too old for their dialect, unless the user chose that.
fn in_older_dialect(language: &Language, words: &[String]) -> Option<Vec<String>> {
    let mut pairs = language.traits.compiler.older_dialects.iter().filter(|_| !language.custom);
    let (newer, older) = pairs.find(|(newer, _)| words.iter().any(|word| word == newer))?;
    let replace = |word: &String| if word == newer { (*older).to_owned() } else { word.clone() };
    language.flags.iter().all(|flag| flag != newer).then(|| words.iter().map(replace).collect())
}

/// Compiles, linking statically where that works and cannot change what the program does. Says whether the
/// program serves forks.
fn link(
    context: &mut BuildContext,
    unit: &CompileUnit,
    words: &[String],
    header: Option<&Stored>,
) -> Result<Result<bool, BuildFailure>> {
    let compiler = context.language.traits.compiler;
    let statically = template::words(compiler.static_flags);
    let is_checked = context.options.debug || context.language.is_sanitized();
    let is_possible = host::links_statically(context.language) && !statically.is_empty();
    if !is_possible || context.language.custom || is_checked || !context.options.flags.is_empty() {
        return Ok(
            attempt(context, unit, &[words, &context.options.flags].concat(), header)?.map_or(Ok(false), Err)
        );
    }
    let server = fork_server::linking_words(unit.folder, compiler.linker_flag)?;
    let failure = attempt(
        context,
        unit,
        &[words, &statically, &server, quick_linker(context).as_slice()].concat(),
        header,
    )?;
    let suspect = match &failure {
        Some(unbuilt) => unbuilt.cause == Cause::Linking,
        None => {
            !host::HAS_STATIC_THREADS
                && links_objects(context)
                && starts_threads(&unit.folder.join(binary_name()))
        }
    };
    if !suspect {
        return Ok(failure.map_or(Ok(!server.is_empty()), Err));
    }
    let threads = links_objects(context).then(|| "-pthread".to_owned());
    Ok(attempt(context, unit, &[words, threads.as_slice()].concat(), header)?.map_or(Ok(false), Err))
}

/// The flag for it, if it came with the compiler. Any link that fails is made again by the usual linker.
fn quick_linker(context: &BuildContext) -> Option<String> {
    let name = context.language.traits.compiler.quick_linker.filter(|_| host::HAS_QUICK_LINKERS)?;
    let is_installed =
        context.tools.values().any(|tool| tool.path.with_file_name(format!("ld.{name}")).is_file());
    let has_chosen = context.language.flags.iter().any(|flag| flag.starts_with("-fuse-ld"));
    (is_installed && !has_chosen).then(|| format!("-fuse-ld={name}"))
}

fn links_objects(context: &BuildContext) -> bool {
    context.language.traits.syntax.linkage == Linkage::Objects
}

fn starts_threads(binary: &Path) -> bool {
    let bytes = Content::open(binary).ok().and_then(|binary| binary.head(64 << 20).ok()).unwrap_or_default();
    memchr::memmem::find(&bytes, b"pthread_create\0").is_some()
}

/// Runs the compiler, and again with other flags for as long as its failure calls for some.
pub fn attempt(
    context: &mut BuildContext,
    unit: &CompileUnit,
    words: &[String],
    header: Option<&Stored>,
) -> Result<Option<BuildFailure>> {
    let is_ours = context.options.debug || context.options.experiment.is_some();
    let own_checks = context.language.traits.compiler.own_checks;
    if let Some(checks) = own_checks.filter(|_| is_ours && !host::GCC_HAS_SANITIZERS && !context.uses_clang())
        && let Some(at) = words.iter().position(|word| word == checks.replaced)
    {
        for (name, text) in checks.files.iter().chain([&(LACKING, checks.lost)]) {
            fs::write(unit.folder.join(name), text).to_path("write in", unit.folder)?;
        }
        let mut words = words.to_vec();
        words.splice(at..=at, checks.flags.iter().map(|flag| (*flag).into()));
        return attempt(context, unit, &words, None);
    }
    let Some(unbuilt) = run_compiler(context, unit, words, header)? else { return Ok(None) };
    let can_change = context.language.takes_flags() && unbuilt.cause != Cause::Stopped;
    let fallback = context.language.traits.compiler.fallback;
    let fewer = match can_change.then(|| fallback(words, &unbuilt.log, &unit.text)).flatten() {
        None => return Ok(Some(unbuilt)),
        Some(Fallback::Command(words)) => return attempt(context, unit, &words, header),
        Some(Fallback::FewerChecks(fewer)) => fewer,
    };
    let Some((words, lost)) = fewer.filter(|_| is_ours) else {
        let message =
            "this compiler lacks the library of a sanitizer that the config asks for; install that".into();
        return Ok(Some(BuildFailure { verdict: Verdict::Skip, message, cause: Cause::Stopped, ..unbuilt }));
    };
    fs::write(unit.folder.join(LACKING), lost).to_path("write in", unit.folder)?;
    attempt(context, unit, &words, None)
}

fn run_compiler(
    context: &mut BuildContext,
    unit: &CompileUnit,
    words: &[String],
    header: Option<&Stored>,
) -> Result<Option<BuildFailure>> {
    let is_script = context.language.traits.syntax.linkage == Linkage::Scripts;
    let given = |file: &Path| if is_script { files::within_length(file) } else { file.to_owned() };
    let slots = |slot: &str| match slot {
        "source" => Some(unit.files.iter().map(|file| given(file).into()).collect()),
        "binary" => Some(vec![unit.folder.join(binary_name()).into()]),
        "build" => Some(vec![unit.folder.into()]),
        "folder" => Some(vec![unit.home.into()]),
        _ => None,
    };
    let mut words: Vec<OsString> = words.iter().flat_map(|word| template::fill(word, &slots)).collect();
    let mut searched = Vec::new();
    if links_objects(context) {
        let names_folder = |word: &OsString| word.as_encoded_bytes().starts_with(b"-I");
        if let Some(at) = words.iter().position(names_folder).filter(|_| context.options.is_copy) {
            words.splice(at..at, context.source.include.iter().flat_map(|it| ["-I".into(), it.into()]));
        }
        searched.extend(header.map(|header| header.folder.as_path()));
        searched.extend(context.source.include.iter().map(PathBuf::as_path));
        searched.extend(Some(context.source.path.as_path()).filter(|path| path.is_dir()));
        searched.extend(Some(unit.home).filter(|home| !unit.files[0].starts_with(home)));
    }
    // Where a config makes errors of warnings, one more warning would change a verdict.
    let is_strict = context.language.flags.iter().any(|flag| flag.contains("error"));
    if context.options.warnings && !context.language.custom && !is_strict {
        words.extend(context.language.traits.compiler.advice_flags.split_whitespace().map(OsString::from));
    }
    if !context.language.custom {
        words.extend(searched.iter().flat_map(|folder| ["-I".into(), folder.into()]));
        // A compiler ignores `-I` for a folder that it is also to search last.
        let last =
            unit.libraries.iter().filter(|it| !context.options.is_copy || !searched.contains(&it.as_path()));
        words.extend(last.flat_map(|folder| ["-idirafter".into(), folder.into()]));
        if context.uses_clang() {
            words.extend(clang::listing_flags(unit.folder, unit.files.len()));
        } else if links_objects(context) {
            words.extend(host::habit_words(&unit.text, unit.folder)?);
        }
        if host::LINKS_STACK {
            words.extend(context.language.traits.compiler.stack_flags.split_whitespace().map(OsString::from));
            if links_objects(context) && language::mentions(&unit.text, "setrlimit") {
                words.extend(host::linked_stack_words(&unit.folder.join(SCRATCH))?);
            }
        }
    }
    let copies = unit.folder.join(COPIES);
    let place = match context.language {
        language if language.custom => context.root,
        language if language.traits.compiler.runs_among_copies => &copies,
        _ => unit.folder,
    };
    let plain = if links_objects(context) {
        plain_copies_for(unit, &words, place, &searched)?
    } else {
        PlainCopies::default()
    };
    let mut command = context.command(
        words.into_iter().flat_map(|word| plain.in_word(word)).collect(),
        place,
        unit.folder,
    )?;
    if context.language.custom && !searched.is_empty() {
        let inherited = std::env::var_os("CPATH").map(PathBuf::from);
        let list =
            searched.into_iter().map(|folder| files::plain_form(&plain.in_place_of(folder))).chain(inherited);
        let list = Vec::from_iter(list.map(PathBuf::into_os_string));
        environment::set(&mut command.environment, "CPATH", list.join(LIST_SEPARATOR.as_ref()));
    }
    if let Some(grant) = &mut command.grant {
        grant.read.extend(header.map(|header| header.folder.clone()));
    }
    let unbuilt = context.run(&command, unit.folder)?;
    let restored = |text: &str| plain.with_own_names(text, context.root);
    context.warnings = restored(&context.warnings);
    Ok(unbuilt.map(|it| BuildFailure { message: restored(&it.message), log: restored(&it.log), ..it }))
}

/// For a compiler that runs in `place` with these `words`, and also looks in the `searched` folders.
fn plain_copies_for(
    unit: &CompileUnit,
    words: &[OsString],
    place: &Path,
    searched: &[&Path],
) -> Result<PlainCopies> {
    let words = Vec::from_iter(words.iter().map(|word| word.to_string_lossy().into_owned()));
    let mut folders = language::header_folders(&words, place);
    folders.extend(searched.iter().map(PathBuf::from));
    // The compiler finds those that the environment names by their own paths.
    let inherited = language::header_folders(&[], place);
    folders.retain(|folder| !inherited.contains(folder));
    let named = words[1..].iter().map(PathBuf::from).filter(|it| {
        !files::is_plain(it) && it.is_absolute() && !it.starts_with(unit.folder) && it.is_file()
    });
    PlainCopies::make(unit.folder, &Vec::from_iter(unit.files.iter().cloned().chain(named)), &folders)
}

/// By the compiler's own list where it wrote one, and otherwise all that lies near the source.
fn read_by(
    context: &BuildContext,
    unit: &CompileUnit,
    words: &[String],
    header: Option<Stored>,
) -> Vec<PathBuf> {
    let root = context.root;
    let base = if context.language.custom { root } else { unit.folder };
    let mut searched = language::header_folders(words, base);
    searched.extend(context.source.include.iter().chain(unit.libraries).cloned());
    let users = if context.language.custom { words } else { &context.language.flags };
    let mut read = inputs::named_files(users, root);
    let self_contained = !context.language.custom
        && context.language.traits.compiler.static_flags.is_empty()
        && !words.iter().any(|word| word == "{folder}");
    match inputs::listed(&unit.folder.join(inputs::LIST), base) {
        // A name that the list has mangled could never be seen to change.
        Some(listed) if listed.iter().all(|file| file.exists()) => {
            searched.extend(
                [unit.home, &context.source.path].into_iter().filter(|it| it.is_dir()).map(Path::to_owned),
            );
            read.extend(unit.files.iter().cloned());
            if plain_copies::were_made(unit.folder) {
                read = plain_copies::reached(&read, &searched);
            }
            read.extend(listed);
            read.extend(inputs::possible_headers(&read, &searched));
        }
        _ if self_contained => {}
        _ => read.extend(searched.into_iter().chain([unit.home.to_owned(), context.source.path.clone()])),
    }
    if let Some(header) = header {
        read.retain(|file| !file.starts_with(&header.folder));
        read.extend(header.product.inputs);
    }
    read
}
