//! Compiling source files with their language's command.

mod fallbacks;
mod libraries;
mod messages;
pub mod precompiled_header;
mod retry;

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use self::messages::{blame_pasting, with_own_name};
use self::precompiled_header::Headers;
use self::retry::{Retry, worth_retrying};
use crate::content::Content;
use crate::diagnostic::{Context, Result};
use crate::language::{self, Linkage, template};
use crate::text;
use crate::toolchain::context::{self, BuildContext, COPIES};
use crate::toolchain::failure::{BuildFailure, Cause};
use crate::toolchain::store::{Product, Stored};
use crate::toolchain::{clang, fork_server, host, inputs, repeatable};
use crate::units::Bytes;
use crate::verdict::Verdict;

const BINARY: &str = "solution";

/// In the folder of a build with fewer checks than were asked for: what its compiler has not.
pub const LACKING: &str = "lacking";

const LARGEST_SOURCE: Bytes = Bytes::mib(16);

struct Unit<'a> {
    folder: &'a Path,
    /// The folder of the user's entry file.
    home: &'a Path,
    /// What the compiler is given, the entry first.
    files: Vec<PathBuf>,
    text: String,
    /// Folders that are searched for headers after all others.
    libraries: &'a [PathBuf],
}

/// What became of a unit.
#[derive(Default)]
struct Compiled {
    dialect: usize,
    serves_forks: bool,
    read: Vec<PathBuf>,
}

pub fn compile(
    context: &mut BuildContext,
    headers: &Headers,
    folder: &Path,
    entry: &Path,
    others: &[PathBuf],
) -> Result<Result<Product, BuildFailure>> {
    let content = Content::open(entry)?;
    if content.len() > LARGEST_SOURCE.0 {
        let message = format!("the source is larger than {}", LARGEST_SOURCE.exact());
        return Ok(Err(BuildFailure { cause: Cause::Stopped, ..BuildFailure::new(Verdict::Ce, message) }));
    }
    let bytes = content.head(usize::MAX).to_path("read", entry)?;
    let text =
        text::decode(&text::clean(content).and_then(|clean| clean.head(usize::MAX)).to_path("read", entry)?);
    let originals: Vec<PathBuf> = [entry.to_owned()].into_iter().chain(others.iter().cloned()).collect();
    let (home, libraries) = (entry.parent().unwrap_or(entry), &libraries::folders(context, entry));
    let mut unit = Unit { folder, home, files: originals.clone(), text, libraries };
    let traits = &context.language.traits;
    let copied = traits.compiler.copy_name.is_some() || misencoded(&bytes, traits.compiler.any_encoding);
    if copied {
        copy(context, &mut unit)?;
    }
    // These compilers and interpreters find the other files by themselves.
    if matches!(traits.syntax.linkage, Linkage::Modules | Linkage::Scripts) {
        unit.files.truncate(1);
    }
    unit.files.extend(repeatable::add_agent(context, folder, &originals)?);
    let mut product = Product {
        binary: BINARY.into(),
        copy: unit.files[0].strip_prefix(folder).ok().map(Path::to_owned),
        inputs: originals,
        ..Product::default()
    };
    if copied {
        product.inputs.push(context.source.path.clone());
    }
    match first_that_compiles(context, headers, &unit)? {
        Ok(Compiled { dialect, serves_forks, read }) => {
            (product.dialect, product.serves_forks) = (dialect, serves_forks);
            product.inputs.extend(read.into_iter().filter(|input| !input.starts_with(folder)));
        }
        Err(unbuilt) => {
            return Ok(Err(blame_pasting(
                with_own_name(libraries::advise(context, unbuilt), context.source, &unit.files[0], folder),
                &unit.text,
            )));
        }
    }
    if let Some(unbuilt) = check_modules(context, &unit, entry, &mut product.inputs)? {
        return Ok(Err(unbuilt));
    }
    if let Some((name, text)) = traits.runtime.prelude {
        fs::write(folder.join(name), text).to_path("write in", folder)?;
    }
    if context.language.run.contains("{class}") {
        let made = inputs::files_under(folder).filter(|file| !file.starts_with(folder.join(COPIES)));
        let Some(class) = language::main_class(folder, made, &unit.files[0]) else {
            return Ok(Err(BuildFailure::new(
                Verdict::Ce,
                "no class has `public static void main(String[] args)`",
            )));
        };
        product.class = class;
    }
    if context.language.run == "{binary}" && !folder.join(BINARY).is_file() {
        let message =
            format!("the compile command for {} made no program at {{binary}}", context.language.name);
        return Ok(Err(BuildFailure::new(
            if context.language.custom { Verdict::Je } else { Verdict::Ce },
            message,
        )));
    }
    Ok(Ok(product))
}

/// Checks the syntax of the modules that every run of a script loads, as a compiler would, and adds to `inputs`.
fn check_modules(
    context: &mut BuildContext,
    unit: &Unit,
    entry: &Path,
    inputs: &mut Vec<PathBuf>,
) -> Result<Option<BuildFailure>> {
    let language = context.language;
    let is_checked = language.traits.syntax.linkage == Linkage::Scripts
        && !language.custom
        && context.options.experiment.is_none();
    let Some(command) = language.compile.first().filter(|_| is_checked) else { return Ok(None) };
    let (mut modules, places) = language::loaded_modules(entry, &language.traits);
    inputs.extend(places);
    inputs.extend(
        modules.iter().map(PathBuf::as_path).chain([entry]).flat_map(|it| language.traits.settings_for(it)),
    );
    // In the sandbox, a file that is not the program's own cannot be read at all.
    let readable = context.grant([]).map(|grant| grant.read);
    modules.retain(|module| {
        module.extension().is_some_and(|found| language.extensions.iter().any(|it| found == it.as_str()))
            && readable.as_ref().is_none_or(|places| places.iter().any(|place| module.starts_with(place)))
    });
    let words = template::words(command);
    for file in [entry.to_owned()].into_iter().chain(modules) {
        let text = language::read_code(&file);
        let mut checked = file.clone();
        if let Some(extension) = (language.traits.compiler.recheck_as)(&language.traits.syntax.code(&text)) {
            checked = unit.folder.join("module").with_extension(extension);
            fs::copy(if file == entry { &unit.files[0] } else { &file }, &checked).to_path("copy", &file)?;
        } else if file == entry {
            continue;
        }
        let unit = Unit { files: vec![checked], text, ..*unit };
        let failure = attempt(context, &unit, &words, None)?;
        let copy = unit.files[0].strip_prefix(unit.folder).ok().and_then(Path::to_str);
        if copy.is_some() {
            fs::remove_file(&unit.files[0]).to_path("remove", &unit.files[0])?;
        }
        if let Some(mut unbuilt) = failure {
            if let Some(copy) = copy {
                let own = file.strip_prefix(context.root).ok().or(file.file_name().map(Path::new));
                unbuilt.log = unbuilt.log.replacen(copy, &own.unwrap_or(&file).to_string_lossy(), 1);
            }
            return Ok(Some(blame_pasting(unbuilt, &unit.text)));
        }
    }
    Ok(None)
}

/// Whether the toolchain would choke on how the file was saved.
fn misencoded(bytes: &[u8], any_encoding: bool) -> bool {
    let wide = bytes.starts_with(b"\xff\xfe")
        || bytes.starts_with(b"\xfe\xff")
        || bytes.iter().take(2).any(|byte| *byte == 0);
    let declares = || {
        bytes.split(|byte| *byte == b'\n').take(2).any(|line| memchr::memmem::find(line, b"coding").is_some())
    };
    wide || !any_encoding && str::from_utf8(bytes).is_err() && !declares()
}

/// Puts clean copies, under names that the compiler accepts, in place of the unit's files.
fn copy(context: &BuildContext, unit: &mut Unit) -> Result<()> {
    let copies = unit.folder.join(COPIES);
    let whole = context.source.path.is_dir();
    let base = if whole { &context.source.path } else { unit.home };
    if whole {
        context::copy_tree(base, &copies, |file| !unit.files.iter().any(|own| own == file))?;
    }
    for (index, file) in unit.files.iter_mut().enumerate() {
        let text = if index == 0 { unit.text.clone() } else { text::read(file, LARGEST_SOURCE)? };
        let mut copy =
            copies.join(file.strip_prefix(base).ok().or(file.file_name().map(Path::new)).unwrap_or(file));
        if let Some(name) = context.language.traits.compiler.copy_name {
            copy.set_file_name(name(&text, file));
        }
        // Two files may ask for one name, and a link of the user's must not be written through.
        if copy.symlink_metadata().is_ok() {
            copy = copies.join(index.to_string()).join(copy.file_name().unwrap_or_default());
        }
        let written =
            fs::create_dir_all(copy.parent().unwrap_or(&copies)).and_then(|()| fs::File::create_new(&copy));
        written
            .and_then(|mut file| std::io::Write::write_all(&mut file, text.as_bytes()))
            .to_path("write", &copy)?;
        *file = copy;
    }
    Ok(())
}

/// Tries each dialect, and gives the first to succeed.
fn first_that_compiles(
    context: &mut BuildContext,
    headers: &Headers,
    unit: &Unit,
) -> Result<Result<Compiled, BuildFailure>> {
    let mut first = None;
    let only = context.options.experiment.map(|experiment| experiment.dialect);
    for (index, command) in context.language.compile.iter().enumerate() {
        if only.is_some_and(|only| only != index) {
            continue;
        }
        let words = template::words(command);
        let mut header = (index == 0).then(|| headers.offer(context, &words, &unit.text)).flatten();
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
        match linked {
            Ok(serves_forks) => {
                let read = read_by(context, unit, &words, header);
                return Ok(Ok(Compiled { dialect: index, serves_forks, read }));
            }
            // A compiler that was stopped would only be stopped again.
            Err(unbuilt) if unbuilt.cause == Cause::Stopped => return Ok(Err(unbuilt)),
            Err(unbuilt) if first.as_ref().is_none_or(refuses_dialect) => first = Some(unbuilt),
            Err(_) => {}
        }
        if retry == Some(Retry::Nothing) {
            break;
        }
    }
    Ok(first.map_or(Ok(Compiled::default()), Err))
}

fn refuses_dialect(unbuilt: &BuildFailure) -> bool {
    unbuilt.cause == Cause::UnknownDialect
}

/// Compiles, linking statically where that works and cannot change what the program does. Says whether the
/// program serves forks.
fn link(
    context: &mut BuildContext,
    unit: &Unit,
    words: &[String],
    header: Option<&Stored>,
) -> Result<Result<bool, BuildFailure>> {
    let compiler = context.language.traits.compiler;
    let statically = template::words(compiler.static_flags);
    let is_checked = context.options.debug || context.language.is_sanitized();
    let is_possible = host::LINKS_STATICALLY && !statically.is_empty();
    if !is_possible || context.language.custom || is_checked || !context.options.flags.is_empty() {
        return Ok(
            attempt(context, unit, &[words, &context.options.flags].concat(), header)?.map_or(Ok(false), Err)
        );
    }
    let server = fork_server::linking_words(unit.folder, compiler.linker_flag)?;
    let failure = attempt(context, unit, &[words, &statically, &server].concat(), header)?;
    let suspect = match &failure {
        Some(unbuilt) => unbuilt.cause == Cause::Linking,
        None => links_objects(context) && starts_threads(&unit.folder.join(BINARY)),
    };
    if !suspect {
        return Ok(failure.map_or(Ok(!server.is_empty()), Err));
    }
    let threads = links_objects(context).then(|| "-pthread".to_owned());
    Ok(attempt(context, unit, &[words, threads.as_slice()].concat(), header)?.map_or(Ok(false), Err))
}

fn links_objects(context: &BuildContext) -> bool {
    context.language.traits.syntax.linkage == Linkage::Objects
}

/// Threads crash a static program under glibc before 2.34.
fn starts_threads(binary: &Path) -> bool {
    let bytes = Content::open(binary).ok().and_then(|binary| binary.head(64 << 20).ok()).unwrap_or_default();
    memchr::memmem::find(&bytes, b"pthread_create\0").is_some()
}

/// Runs the compiler, and again with other flags for as long as its failure calls for some.
fn attempt(
    context: &mut BuildContext,
    unit: &Unit,
    words: &[String],
    header: Option<&Stored>,
) -> Result<Option<BuildFailure>> {
    let Some(unbuilt) = run_compiler(context, unit, words, header)? else { return Ok(None) };
    if !links_objects(context) || !context.language.takes_flags() || unbuilt.cause == Cause::Stopped {
        return Ok(Some(unbuilt));
    }
    if !fallbacks::lacks_sanitizer(words, &unbuilt.log) {
        let Some(words) = fallbacks::lenient(words, &unbuilt.log, &unit.text) else {
            return Ok(Some(unbuilt));
        };
        return attempt(context, unit, &words, header);
    }
    let is_ours = context.options.debug || context.options.experiment.is_some();
    let Some((words, lost)) = fallbacks::fewer_sanitizers(words).filter(|_| is_ours) else {
        let message =
            "this compiler lacks the library of a sanitizer that the config asks for; install that".into();
        return Ok(Some(BuildFailure { verdict: Verdict::Skip, message, cause: Cause::Stopped, ..unbuilt }));
    };
    fs::write(unit.folder.join(LACKING), lost).to_path("write in", unit.folder)?;
    attempt(context, unit, &words, None)
}

fn run_compiler(
    context: &mut BuildContext,
    unit: &Unit,
    words: &[String],
    header: Option<&Stored>,
) -> Result<Option<BuildFailure>> {
    let slots = |slot: &str| match slot {
        "source" => Some(unit.files.iter().map(OsString::from).collect()),
        "binary" => Some(vec![unit.folder.join(BINARY).into()]),
        "build" => Some(vec![unit.folder.into()]),
        "folder" => Some(vec![unit.home.into()]),
        _ => None,
    };
    let mut words: Vec<OsString> = words.iter().flat_map(|word| template::fill(word, &slots)).collect();
    let mut searched = Vec::new();
    if links_objects(context) {
        searched.extend(header.map(|header| header.folder.as_path()));
        searched.extend(context.source.include.iter().map(PathBuf::as_path));
        searched
            .extend([&context.source.path].into_iter().filter(|path| path.is_dir()).map(PathBuf::as_path));
        searched.extend(Some(unit.home).filter(|home| !unit.files[0].starts_with(home)));
    }
    // Where a config makes errors of warnings, one more warning would change a verdict.
    let is_strict = context.language.flags.iter().any(|flag| flag.contains("error"));
    if context.options.warnings && !context.language.custom && !is_strict {
        words.extend(context.language.traits.compiler.advice_flags.split_whitespace().map(OsString::from));
    }
    if !context.language.custom {
        words.extend(searched.iter().flat_map(|folder| ["-I".into(), folder.into()]));
        words.extend(unit.libraries.iter().flat_map(|folder| ["-idirafter".into(), folder.into()]));
        if context.uses_clang() {
            words.extend(clang::listing_flags(unit.folder, unit.files.len()));
        }
        if host::LINKS_STACK {
            words.extend(context.language.traits.compiler.stack_flags.split_whitespace().map(OsString::from));
            if links_objects(context) && language::mentions(&unit.text, "setrlimit") {
                words.extend(host::linked_stack_words(&unit.folder.join(context::SCRATCH))?);
            }
        }
    }
    let copies = unit.folder.join(COPIES);
    let place = match context.language {
        language if language.custom => context.root,
        language if language.traits.compiler.runs_among_copies => &copies,
        _ => unit.folder,
    };
    let mut command = context.command(words, place, unit.folder)?;
    if context.language.custom && !searched.is_empty() {
        let inherited = std::env::var_os("CPATH").map(PathBuf::from);
        let list =
            searched.iter().map(|folder| folder.as_os_str()).chain(inherited.iter().map(|it| it.as_os_str()));
        crate::toolchain::environment::set(
            &mut command.environment,
            "CPATH",
            list.collect::<Vec<_>>().join(":".as_ref()),
        );
    }
    if let Some(grant) = &mut command.grant {
        grant.read.extend(header.map(|header| header.folder.clone()));
    }
    context.run(&command, unit.folder)
}

/// By the compiler's own list where it wrote one, and otherwise all that lies near the source.
fn read_by(context: &BuildContext, unit: &Unit, words: &[String], header: Option<Stored>) -> Vec<PathBuf> {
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
            read.extend(listed.into_iter().chain(unit.files.iter().cloned()));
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
