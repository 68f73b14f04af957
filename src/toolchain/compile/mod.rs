//! Compiling source files with their language's command.

mod commands;
pub mod libraries;
mod messages;
mod plain_copies;
pub mod precompiled_header;
mod retry;
mod unit;

use std::fs;
use std::path::{Path, PathBuf};

pub use self::commands::LACKING;
use self::commands::{attempt, first_that_compiles, words_of};
use self::messages::{blame_pasting, with_own_name};
use self::precompiled_header::Headers;
use self::unit::{CompileUnit, LARGEST_SOURCE, copy};
use super::context::BuildContext;
use super::failure::{BuildFailure, Cause};
use super::folder::{COPIES, binary_name};
use super::store::Product;
use super::{host, inputs};
use crate::content::Content;
use crate::diagnostic::{Context, Result};
use crate::language::{self, Linkage};
use crate::sys::Slashed;
use crate::text;
use crate::verdict::Verdict;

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
    let (home, libraries) = (
        entry.parent().unwrap_or(entry),
        &libraries::folders(context.language, context.source, entry, context.root),
    );
    let mut unit = CompileUnit { folder, home, files: originals.clone(), text, libraries };
    let traits = &context.language.traits;
    let copied =
        traits.compiler.copy_name.is_some() || text::misencoded(&bytes, traits.compiler.any_encoding);
    if copied {
        copy(context, &mut unit)?;
    }
    // These compilers and interpreters find the other files by themselves.
    if matches!(traits.syntax.linkage, Linkage::Modules | Linkage::Scripts) {
        unit.files.truncate(1);
    }
    unit.files.extend(add_agent(context, folder, &originals)?);
    let mut product = match first_that_compiles(context, headers, &unit)? {
        Ok(product) => product,
        Err(unbuilt) => {
            let unbuilt =
                with_own_name(libraries::advise(context, unbuilt), context.source, &unit.files[0], folder);
            return Ok(Err(blame_pasting(unbuilt, &unit.text)));
        }
    };
    product.binary = binary_name();
    product.copy = unit.files[0].strip_prefix(folder).ok().map(Path::to_owned);
    product.inputs.retain(|input| !input.starts_with(folder));
    product.inputs.extend(originals.into_iter().chain(copied.then(|| context.source.path.clone())));
    if let Some(unbuilt) = check_modules(context, &unit, entry, &mut product.inputs)? {
        return Ok(Err(unbuilt));
    }
    let deep_stack = traits.runtime.deep_stack.filter(|_| host::HAS_FIXED_STACKS);
    for (name, text) in
        traits.runtime.prelude.into_iter().chain(deep_stack.map(|it| (it.file_name, it.source)))
    {
        fs::write(folder.join(name), text).to_path("write in", folder)?;
    }
    if context.language.run.contains("{class}") {
        let made = inputs::files_under(folder).filter(|file| !file.starts_with(folder.join(COPIES)));
        let Some(class) = language::main_class(folder, made, &unit.files[0]) else {
            let message = "no class has `public static void main(String[] args)`";
            return Ok(Err(BuildFailure::new(Verdict::Ce, message)));
        };
        product.class = class;
    }
    if context.language.run == "{binary}" && !folder.join(binary_name()).is_file() {
        let message =
            format!("the compile command for {} made no program at {{binary}}", context.language.name);
        let verdict = if context.language.custom { Verdict::Je } else { Verdict::Ce };
        return Ok(Err(BuildFailure::new(verdict, message)));
    }
    Ok(Ok(product))
}

/// Writes the agent that fixes the runtime's seeds, if one of `sources` needs it, and gives its source.
fn add_agent(context: &BuildContext, folder: &Path, sources: &[PathBuf]) -> Result<Option<PathBuf>> {
    let (language, mut codes) = (context.language, sources.iter().map(|path| language::read_code(path)));
    let agent = language.traits.runtime.seeds.agent.filter(|agent| {
        context.options.fixes_seeds
            && !language.custom
            && (agent.suits)(&language.run)
            && codes.any(|code| agent.needed_by.iter().any(|word| code.contains(word)))
    });
    agent.map(|agent| (agent.write)(folder)).transpose().to_path("write in", folder)
}

/// Checks the syntax of the modules that every run of a script loads, as a compiler would, and adds to `inputs`.
fn check_modules(
    context: &mut BuildContext,
    unit: &CompileUnit,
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
    let words = words_of(language, command);
    for file in [entry.to_owned()].into_iter().chain(modules) {
        let text = language::read_code(&file);
        let mut checked = file.clone();
        if let Some(extension) = (language.traits.compiler.recheck_as)(&language.traits.syntax.code(&text)) {
            checked = unit.folder.join("module").with_extension(extension);
            fs::copy(if file == entry { &unit.files[0] } else { &file }, &checked).to_path("copy", &file)?;
        } else if file == entry {
            continue;
        }
        let unit = CompileUnit { files: vec![checked], text, ..*unit };
        let failure = attempt(context, &unit, &words, None)?;
        let copy = unit.files[0].strip_prefix(unit.folder).ok().and_then(Path::to_str);
        if copy.is_some() {
            fs::remove_file(&unit.files[0]).to_path("remove", &unit.files[0])?;
        }
        if let Some(mut unbuilt) = failure {
            if let Some(copy) = copy {
                let own = file.strip_prefix(context.root).ok().or(file.file_name().map(Path::new));
                unbuilt.log = unbuilt.log.replacen(copy, &own.unwrap_or(&file).slashed(), 1);
            }
            return Ok(Some(blame_pasting(unbuilt, &unit.text)));
        }
    }
    Ok(None)
}
