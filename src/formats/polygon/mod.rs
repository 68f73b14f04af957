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
use crate::problem::{Checking, Limits, Messages, NamedFiles, Package, PointsScale, Root};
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
    let testset = main_testset(judging, messages)?;
    let limits = limits(testset)?;
    let (interactor, checker) = (assets::interactor(root, xml), assets::checker(root, xml));
    let checker_error = interactor.as_ref().err().or(checker.as_ref().err()).cloned();
    let as_percent = judging.attribute("treat-points-from-checker-as-percent") == "true";
    let checking = Checking {
        checkers: checker.into_iter().flatten().collect(),
        interactor: interactor.unwrap_or_default(),
        scale: if as_percent { PointsScale::Percent } else { PointsScale::Points },
        ..Checking::default()
    };
    let validators = assets::validators(root, xml, messages);
    if let Some(scorer) = xml.all("assets/scorer").first() {
        messages
            .warnings
            .push(scorer.error("a scorer is not supported, so the points are added up without it"));
    }
    let added = assets::graders(root, xml)?;
    let (mut cases, generators) =
        testset::read(root, xml, testset, checking.checkers.iter().any(assets::asks_for_group))?;
    cases.points = points::assign(testset, &mut cases.cases)?;
    let listed = assets::solutions(root, xml, messages)?;
    let package =
        Package { added, generators, main_solution: listed.right.first().cloned(), ..Package::default() };
    let solutions = listed.choose(root, named, messages)?;
    Ok(Description {
        limits,
        checking,
        checker_error,
        files,
        package,
        validators,
        cases,
        solutions,
        ..Description::default()
    })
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

fn limits(testset: XmlElement) -> Result<Limits> {
    let time = Duration::from_millis(testset.child("time-limit")?.number(1e9)? as u64);
    let memory = Bytes(testset.child("memory-limit")?.number(1e12)? as u64);
    let mut limits = Limits::default();
    limits.state(Some(time), Some(memory), None);
    Ok(limits)
}
