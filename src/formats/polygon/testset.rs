//! The tests of a Polygon package, with the commands that make those that it leaves out.

use std::collections::HashMap;
use std::path::Path;

use super::xml::{FILE, XmlElement};
use crate::diagnostic::{Diagnostic, Result};
use crate::files;
use crate::formats::description::CaseSet;
use crate::language::Source;
use crate::problem::{Case, CaseFile, CaseRecipe, NamedFiles, Root, Storage};
use crate::sys::Slashed;
use crate::units::list;

/// The cases, and the generators of those that are left out. With `tells_checker`, the checker is told each one's
/// testset and group, as the validators are.
pub fn read(
    root: Root,
    xml: XmlElement,
    testset: XmlElement,
    tells_checker: bool,
) -> Result<(CaseSet, Vec<Source>)> {
    let tests = testset.all("tests/test");
    let stated = testset.all("test-count").first().and_then(|count| count.text().parse().ok());
    let count = stated.unwrap_or(tests.len()).max(tests.len());
    if count > files::MOST_FILES {
        return Err(testset.error("it has too many tests"));
    }
    let inputs = testset.child("input-path-pattern")?;
    let answers = testset.all("answer-path-pattern").first().copied();
    let mut set = CaseSet { searched: root.join(FILE).slashed(), ..CaseSet::default() };
    let mut generators = Generators::new(root, xml);
    let mut missing = Vec::new();
    for number in 1..=count {
        let test = tests.get(number - 1).copied();
        let attribute = |name| test.map_or("", |test| test.attribute(name));
        let input = fill_pattern(inputs, number)?;
        let answer =
            answers.map_or_else(|| Ok(format!("{input}.a")), |pattern| fill_pattern(pattern, number))?;
        let on_disk = |name: &str| Some(root.join(name)).filter(|path| path.exists()).map(Storage::Disk);
        let answer_store = on_disk(&answer).unwrap_or(Storage::Unmade(CaseRecipe::Answer));
        let store = match (on_disk(&input), test) {
            (Some(store), _) => store,
            (None, Some(test)) if !attribute("cmd").is_empty() => Storage::Unmade(generators.recipe(test)?),
            _ => {
                missing.push(input.clone());
                Storage::Disk(root.join(&input))
            }
        };
        let name = files::file_name(input.as_ref()).into_owned();
        let mut case =
            Case::new(name, CaseFile::new(input, store), Some(CaseFile::new(answer, answer_store)));
        case.hidden = attribute("sample") != "true";
        let group = Some(["--group", attribute("group")]).filter(|[_, group]| !group.is_empty());
        let args = ["--testset", testset.attribute("name")].into_iter().chain(group.into_iter().flatten());
        let args: Vec<String> = args.map(Into::into).collect();
        if tells_checker {
            case.options.checker_args.clone_from(&args);
        }
        case.options.validator_args = vec![(None, args)];
        set.cases.push(case);
    }
    if !missing.is_empty() {
        let error = Diagnostic::new(format!("the package lacks {}", list(missing)));
        set.errors.push(error.help("download the full package, the one for Linux"));
    }
    Ok((set, generators.used))
}

/// `tests/%02d` for the test `number`.
fn fill_pattern(pattern: XmlElement, number: usize) -> Result<String> {
    let fill = || {
        let (before, rest) = pattern.text().split_once('%')?;
        let (width, after) = rest.split_once('d')?;
        let width: usize =
            if width.is_empty() { 0 } else { width.parse().ok().filter(|width| *width < 20)? };
        Some(format!("{before}{number:0width$}{after}").replace('\\', "/"))
    };
    fill().ok_or_else(|| pattern.error("a path pattern looks like tests/%02d"))
}

struct Generators<'a> {
    root: Root<'a>,
    /// Under its file's name with and without the extension.
    executables: HashMap<String, XmlElement<'a>>,
    used: Vec<Source>,
    /// The place in `used` of each `<executable>`.
    indices: HashMap<roxmltree::NodeId, usize>,
}

impl<'a> Generators<'a> {
    fn new(root: Root<'a>, xml: XmlElement<'a>) -> Self {
        let mut executables = HashMap::new();
        for executable in xml.all("files/executables/executable").into_iter().rev() {
            for source in executable.all("source") {
                let path = Path::new(source.attribute("path"));
                executables.extend(
                    [files::stem(path), files::file_name(path)].map(|name| (name.into(), executable)),
                );
            }
        }
        Self { root, executables, used: Vec::new(), indices: HashMap::new() }
    }

    fn recipe(&mut self, test: XmlElement) -> Result<CaseRecipe> {
        let words = shlex::split(test.attribute("cmd")).unwrap_or_default();
        let (name, args) = words.split_first().ok_or_else(|| test.error("this command cannot be read"))?;
        let executable = self
            .executables
            .get(name)
            .ok_or_else(|| test.error(format!("the package has no generator `{name}`")))?;
        let generator = *self.indices.entry(executable.0.id()).or_insert(self.used.len());
        if generator == self.used.len() {
            self.used.push(executable.needed_source(self.root)?);
        }
        let file =
            NamedFiles::plain(test.attribute("from-file")).map_err(|why| test.error(why.to_string()))?;
        Ok(CaseRecipe::Input { generator, args: args.into(), file })
    }
}
