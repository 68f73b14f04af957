//! Polygon packages, full and standard.

mod assets;
mod points;
mod testset;
mod xml;

use std::path::{Path, PathBuf};
use std::time::Duration;

use self::xml::{FILE, XmlElement};
use super::description::Description;
use crate::diagnostic::Result;
use crate::problem::{Checking, Messages, NamedFiles, PointsScale, Root};
use crate::text;
use crate::units::{Bytes, list};

const LARGEST: Bytes = Bytes::mib(16);

pub fn is_package(root: &Path) -> bool {
    root.join(FILE).is_file()
}

/// `named` are the solutions on the command line.
pub fn read(root: Root, named: &[PathBuf], messages: &mut Messages) -> Result<Description> {
    let text = text::read(&root.join(FILE), LARGEST)?;
    let document = xml::parse(&text)?;
    let xml = XmlElement(document.root_element());
    let judging = xml.child("judging")?;
    if judging.attribute("run-count").parse().is_ok_and(|runs: u32| runs > 1) {
        return Err(judging.error("run-twice problems from Polygon are not supported"));
    }
    let named_file = |attribute| {
        NamedFiles::plain(judging.attribute(attribute)).map_err(|why| judging.error(why.to_string()))
    };
    let files = NamedFiles { input: named_file("input-file")?, output: named_file("output-file")? };
    let mut found = Description { files, ..Description::default() };
    let testset = main_testset(judging, messages)?;
    let time = Duration::from_millis(testset.child("time-limit")?.number(1e9)? as u64);
    let memory = Bytes(testset.child("memory-limit")?.number(1e12)? as u64);
    found.limits.state(Some(time), Some(memory), None);
    let (interactor, checker) = (assets::interactor(root, xml), assets::checker(root, xml));
    found.checker_error = interactor.as_ref().err().or(checker.as_ref().err()).cloned();
    let as_percent = judging.attribute("treat-points-from-checker-as-percent") == "true";
    found.checking = Checking {
        checkers: checker.into_iter().flatten().collect(),
        interactor: interactor.unwrap_or_default(),
        scale: if as_percent { PointsScale::Percent } else { PointsScale::Points },
        ..Checking::default()
    };
    found.validators = assets::validators(root, xml, messages);
    if let Some(scorer) = xml.all("assets/scorer").first() {
        messages
            .warnings
            .push(scorer.error("a scorer is not supported, so the points are added up without it"));
    }
    found.package.added = assets::graders(root, xml)?;
    let tells_checker = found.checking.checkers.iter().any(assets::asks_for_group);
    (found.cases, found.package.generators) = testset::read(root, xml, testset, tells_checker)?;
    found.cases.points = points::assign(testset, &mut found.cases.cases)?;
    let listed = assets::solutions(root, xml, messages)?;
    found.package.main_solution = listed.right.first().cloned();
    found.solutions = listed.choose(root, named, messages)?;
    Ok(found)
}

/// The one that is judged: `tests`, or else the first.
fn main_testset<'a>(judging: XmlElement<'a>, messages: &mut Messages) -> Result<XmlElement<'a>> {
    let mut testsets = judging.all("testset");
    testsets.sort_by_key(|testset| testset.attribute("name") != "tests");
    let testset = testsets.first().copied().map_or_else(|| judging.child("testset"), Ok)?;
    if testsets.len() > 1 {
        let (name, others) =
            (testset.attribute("name"), list(testsets[1..].iter().map(|it| it.attribute("name"))));
        messages
            .warnings
            .push(testsets[1].error(format!("only the testset `{name}` is judged, and not {others}")));
    }
    Ok(testset)
}
