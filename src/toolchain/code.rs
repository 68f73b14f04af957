//! Compiling source files with their language's command.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use super::site::{self, Site};
use super::store::Stored;
use super::{Product, Unbuilt, inputs, java};
use crate::content::Content;
use crate::diagnostic::{Context, Result};
use crate::language::template;
use crate::text;
use crate::units::Bytes;
use crate::verdict::Verdict;

/// Inside a build's folder.
pub const COPIES: &str = "source";
const BINARY: &str = "solution";

const LARGEST_SOURCE: Bytes = Bytes::mib(16);

struct Unit<'a> {
    folder: &'a Path,
    /// The folder of the user's entry file.
    home: &'a Path,
    /// What the compiler is given, the entry first.
    files: Vec<PathBuf>,
    text: String,
}

pub fn compile(
    site: &mut Site,
    folder: &Path,
    entry: &Path,
    others: &[PathBuf],
) -> Result<Result<Product, Unbuilt>> {
    let content = Content::open(entry)?;
    if content.len() > LARGEST_SOURCE.0 {
        return Ok(Err(Unbuilt::new(
            Verdict::Ce,
            format!("the source is larger than {}", LARGEST_SOURCE.exact()),
        )));
    }
    let bytes = content.head(usize::MAX).to_path("read", entry)?;
    let text =
        text::decode(&text::clean(content).and_then(|clean| clean.head(usize::MAX)).to_path("read", entry)?);
    let originals: Vec<PathBuf> = [entry.to_owned()].into_iter().chain(others.iter().cloned()).collect();
    let mut unit = Unit { folder, home: entry.parent().unwrap_or(entry), files: originals.clone(), text };
    let copied = site.language.traits.copies || misencoded(&bytes, site.language.traits.any_encoding);
    if copied {
        copy(site, &mut unit)?;
    }
    // These compilers and interpreters find the other files by themselves.
    if ["rust", "python", "pypy", "javascript"].contains(&site.language.name.as_str()) {
        unit.files.truncate(1);
    }
    let mut product = Product {
        binary: BINARY.into(),
        copy: unit.files[0].strip_prefix(folder).ok().map(Path::to_owned),
        inputs: originals,
        ..Product::default()
    };
    if copied {
        product.inputs.push(site.source.path.clone());
    }
    match first_that_compiles(site, &unit)? {
        Ok((dialect, read)) => {
            product.dialect = dialect;
            product.inputs.extend(read.into_iter().filter(|input| !input.starts_with(folder)));
        }
        Err(unbuilt) => return Ok(Err(blame_pasting(with_own_name(unbuilt, site, &unit), &unit.text))),
    }
    if let Some((name, text)) = site.language.traits.prelude {
        fs::write(folder.join(name), text).to_path("write in", folder)?;
    }
    if site.language.run.contains("{class}") {
        let Some(class) = java::main_class(folder, &unit.files[0]) else {
            return Ok(Err(Unbuilt::new(
                Verdict::Ce,
                "no class has `public static void main(String[] args)`",
            )));
        };
        product.class = class;
    }
    if site.language.run == "{binary}" && !folder.join(BINARY).is_file() {
        let message = format!("the compile command for {} made no program at {{binary}}", site.language.name);
        return Ok(Err(Unbuilt::new(if site.language.custom { Verdict::Je } else { Verdict::Ce }, message)));
    }
    Ok(Ok(product))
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
fn copy(site: &Site, unit: &mut Unit) -> Result<()> {
    let copies = unit.folder.join(COPIES);
    let whole = site.source.path.is_dir();
    let base = if whole { &site.source.path } else { unit.home };
    if whole {
        site::copy_tree(base, &copies, |file| !unit.files.iter().any(|own| own == file))?;
    }
    for (index, file) in unit.files.iter_mut().enumerate() {
        let text = if index == 0 { unit.text.clone() } else { text::read(file, LARGEST_SOURCE)? };
        let mut copy =
            copies.join(file.strip_prefix(base).ok().or(file.file_name().map(Path::new)).unwrap_or(file));
        match site.language.name.as_str() {
            "java" => copy.set_file_name(java::file_name(&text, file)),
            "go" | "kotlin" => copy.set_file_name(plain_name(file)),
            _ => {}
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

/// Go passes over `_a.go` and `a_test.go`, and Kotlin's scripts split a name at its spaces.
fn plain_name(file: &Path) -> String {
    let stem = file
        .file_stem()
        .unwrap_or_default()
        .to_string_lossy()
        .replace(|it: char| !it.is_ascii_alphanumeric(), "-");
    let extension = file.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    format!("{}{stem}.{extension}", if stem.starts_with('-') { "main" } else { "" })
}

/// Tries each dialect, and gives the first to succeed with the files that it has read.
fn first_that_compiles(site: &mut Site, unit: &Unit) -> Result<Result<(usize, Vec<PathBuf>), Unbuilt>> {
    let mut first = None;
    let only = site.options.experiment.map(|experiment| experiment.dialect);
    for (index, command) in site.language.compile.iter().enumerate() {
        if only.is_some_and(|only| only != index) {
            continue;
        }
        let words = template::words(command);
        let header = (index == 0).then(|| site.toolchain.headers.offer(site, &words, &unit.text)).flatten();
        match link(site, unit, &words, header.as_ref())? {
            None => return Ok(Ok((index, read_by(site, unit, &words, header)))),
            // A compiler that was stopped would only be stopped again.
            Some(unbuilt) if unbuilt.message.starts_with("compiling ") => return Ok(Err(unbuilt)),
            Some(unbuilt) if first.as_ref().is_none_or(refuses_dialect) => first = Some(unbuilt),
            Some(_) => {}
        }
    }
    Ok(first.map_or(Ok((0, Vec::new())), Err))
}

fn refuses_dialect(unbuilt: &Unbuilt) -> bool {
    unbuilt.message.contains("unrecognized command")
}

/// Compiles, linking statically where that works and cannot change what the program does.
fn link(site: &mut Site, unit: &Unit, words: &[String], header: Option<&Stored>) -> Result<Option<Unbuilt>> {
    let statically = template::words(site.language.traits.static_flags);
    if statically.is_empty() || site.language.custom || !site.options.flags.is_empty() {
        return attempt(site, unit, &[words, &site.options.flags].concat(), header);
    }
    let failure = attempt(site, unit, &[words, &statically].concat(), header)?;
    let link_errors = ["ld: ", "ld returned", "linking with", "linker"];
    let suspect = match &failure {
        Some(unbuilt) => link_errors.iter().any(|words| unbuilt.log.contains(words)),
        None => is_c_family(site) && starts_threads(&unit.folder.join(BINARY)),
    };
    if !suspect {
        return Ok(failure);
    }
    let threads = is_c_family(site).then(|| "-pthread".to_owned());
    attempt(site, unit, &[words, threads.as_slice()].concat(), header)
}

fn is_c_family(site: &Site) -> bool {
    ["c", "cpp"].contains(&site.language.name.as_str())
}

/// Threads crash a static program under glibc before 2.34.
fn starts_threads(binary: &Path) -> bool {
    let bytes = Content::open(binary).ok().and_then(|binary| binary.head(64 << 20).ok()).unwrap_or_default();
    memchr::memmem::find(&bytes, b"pthread_create\0").is_some()
}

fn attempt(
    site: &mut Site,
    unit: &Unit,
    words: &[String],
    header: Option<&Stored>,
) -> Result<Option<Unbuilt>> {
    let slots = |slot: &str| match slot {
        "source" => Some(unit.files.iter().map(OsString::from).collect()),
        "binary" => Some(vec![unit.folder.join(BINARY).into()]),
        "build" => Some(vec![unit.folder.into()]),
        "folder" => Some(vec![unit.home.into()]),
        _ => None,
    };
    let mut words: Vec<OsString> = words.iter().flat_map(|word| template::fill(word, &slots)).collect();
    let mut searched = Vec::new();
    if is_c_family(site) {
        searched.extend(header.map(|header| header.folder.as_path()));
        searched.extend(site.source.include.iter().map(PathBuf::as_path));
        searched.extend([&site.source.path].into_iter().filter(|path| path.is_dir()).map(PathBuf::as_path));
        searched.extend(Some(unit.home).filter(|home| !unit.files[0].starts_with(home)));
    }
    if !site.language.custom {
        words.extend(searched.iter().flat_map(|folder| ["-I".into(), folder.into()]));
    }
    let copies = unit.folder.join(COPIES);
    let place = match site.language.name.as_str() {
        _ if site.language.custom => site.toolchain.root,
        "go" => &copies,
        _ => unit.folder,
    };
    let mut command = site.command(words, place, unit.folder)?;
    if site.language.custom && !searched.is_empty() {
        let inherited = std::env::var_os("CPATH").map(PathBuf::from);
        let list =
            searched.iter().map(|folder| folder.as_os_str()).chain(inherited.iter().map(|it| it.as_os_str()));
        super::environment::set(
            &mut command.environment,
            "CPATH",
            list.collect::<Vec<_>>().join(":".as_ref()),
        );
    }
    if let Some(grant) = &mut command.grant {
        grant.read.extend(header.map(|header| header.folder.clone()));
    }
    site.run(&command, unit.folder)
}

/// By the compiler's own list where it wrote one, and otherwise all that lies near the source.
fn read_by(site: &Site, unit: &Unit, words: &[String], header: Option<Stored>) -> Vec<PathBuf> {
    let root = site.toolchain.root;
    let base = if site.language.custom { root } else { unit.folder };
    let mut searched = inputs::header_folders(words, base);
    searched.extend(site.source.include.iter().cloned());
    let mut read = if site.language.custom { inputs::named_files(words, root) } else { Vec::new() };
    let self_contained = !site.language.custom
        && site.language.traits.static_flags.is_empty()
        && !words.iter().any(|word| word == "{folder}");
    match inputs::listed(&unit.folder.join(inputs::LIST), base) {
        // A name that the list has mangled could never be seen to change.
        Some(listed) if listed.iter().all(|file| file.exists()) => {
            searched.extend(
                [unit.home, &site.source.path].into_iter().filter(|it| it.is_dir()).map(Path::to_owned),
            );
            read.extend(listed.into_iter().chain(unit.files.iter().cloned()));
            read.extend(inputs::possible_headers(&read, &searched));
        }
        _ if self_contained => {}
        _ => read.extend(searched.into_iter().chain([unit.home.to_owned(), site.source.path.clone()])),
    }
    if let Some(header) = header {
        read.retain(|file| !file.starts_with(&header.folder));
        read.extend(header.product.inputs);
    }
    read
}

/// Where the compiler names our copy of a single file, names the user's.
fn with_own_name(unbuilt: Unbuilt, site: &Site, unit: &Unit) -> Unbuilt {
    let copy = unit.files[0].strip_prefix(unit.folder.join(COPIES)).ok().and_then(Path::to_str);
    let Some(copy) = copy.filter(|_| site.source.path.is_file()) else { return unbuilt };
    let rename = |line: &str| {
        let folders = ["./", &format!("{COPIES}/"), ""];
        let rest = folders.iter().find_map(|folder| line.strip_prefix(folder)?.strip_prefix(copy));
        rest.map_or_else(|| line.to_owned(), |rest| format!("{}{rest}", site.source.name))
    };
    let log = unbuilt.log.lines().map(rename).collect::<Vec<_>>().join("\n");
    Unbuilt { message: rename(&unbuilt.message), log, ..unbuilt }
}

/// A thousand lines of errors often have one cause. It counts only on a line that the compiler shows
/// or names, since curly quotes in a comment do no harm.
fn blame_pasting(unbuilt: Unbuilt, source: &str) -> Unbuilt {
    let head = &unbuilt.log[..unbuilt.log.floor_char_boundary(600)];
    let about_characters = [
        "stray ",
        "extended character",
        "haracter",
        "unknown start of token",
        "Invalid or unexpected token",
        "xpecting",
        "ILLEGAL",
    ];
    if !about_characters.iter().any(|words| head.contains(words)) {
        return unbuilt;
    }
    let named = |number: usize| {
        [":{}:", ":{}\n", "line {}\n"].iter().any(|it| head.contains(&it.replace("{}", &number.to_string())))
    };
    let lines: Vec<&str> = (1..)
        .zip(source.lines())
        .map(|(number, line)| if !line.is_ascii() && named(number) { line } else { "" })
        .collect();
    match text::pasted(lines.join("\n").as_bytes()) {
        Some(message) => Unbuilt { message, log: String::new(), ..unbuilt },
        None => unbuilt,
    }
}
