//! Tells when a package's cases have yet to be generated, by a tool that Blockhouse does not replace.

use super::reader::PackageReader;
use crate::config::document::KeyValue;
use crate::diagnostic::Diagnostic;
use crate::files::{self, file_name};
use crate::units::{self, list};

const BAPCTOOLS: &str = "generators/generators.yaml";

/// An error if the package makes cases with generators, and its `secrets` secret cases cannot be all of them.
pub fn not_generated(reader: &PackageReader, secrets: usize) -> Option<Diagnostic> {
    let root = reader.root;
    if root.join(BAPCTOOLS).exists() {
        let has = match (secrets, listed_secrets(reader).unwrap_or(0)) {
            (0, _) => "data/secret has none".into(),
            (_, listed) if secrets < listed => {
                format!("data/secret has {} of the {}", units::number(secrets), units::number(listed))
            }
            _ => return None,
        };
        let message = format!("the cases in {BAPCTOOLS} have yet to be generated: {has}");
        return Some(Diagnostic::new(message).help("write them first, with `bt generate` from BAPCtools"));
    }
    if secrets > 0 {
        return None;
    }
    let mut paths: Vec<_> = [root.path.to_owned(), root.join("data")]
        .iter()
        .filter_map(|folder| files::children(folder).ok())
        .flat_map(|children| [children.files, children.folders].concat())
        .filter(|path| file_name(path).starts_with("gen"))
        .collect();
    paths.sort();
    let names = list(paths.iter().map(|path| root.name_of(path)));
    (!paths.is_empty()).then(|| {
        Diagnostic::new("the secret cases have yet to be generated: data/secret has none")
            .help(format!("write them first; see {names}"))
    })
}

/// At least how many secret cases BAPCtools would write. `None` if its file cannot be read.
fn listed_secrets(reader: &PackageReader) -> Option<usize> {
    let document = reader.yaml(&reader.root.join(BAPCTOOLS)).ok()??;
    let data = document.entries().ok()?.into_iter().find(|entry| entry.key == "data")?;
    Some(members(&data).iter().filter(|folder| folder.key == "secret").map(count).sum())
}

/// `data` is a map of cases and folders, or a list of such maps.
fn members<'a>(data: &KeyValue<'a>) -> Vec<KeyValue<'a>> {
    data.items().iter().flat_map(|item| item.entries().unwrap_or_default()).collect()
}

fn count(rule: &KeyValue) -> usize {
    let Ok(keys) = rule.entries() else { return usize::from(rule.string().is_ok()) };
    let value = |key: &str| keys.iter().find(|entry| entry.key == key);
    if let Some(data) = value("data") {
        return members(data).iter().map(count).sum();
    }
    let times = value("count").and_then(|count| count.scalar().ok()?.parse::<u16>().ok()).unwrap_or(1);
    if ["generate", "copy", "in", "input"].into_iter().any(|key| value(key).is_some()) {
        times.into()
    } else {
        0
    }
}
