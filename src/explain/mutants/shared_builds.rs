//! Turning many edits into programs with few builds: each batch of them shares one, in which a variable picks the edit.

use std::collections::{BTreeSet, HashSet};
use std::sync::{Arc, OnceLock};

use super::profile::BuildProfile;
use super::subject::SubjectProgram;
use super::variant::{SharedBuild, Variant};
use crate::diagnostic::Result;
use crate::edits::{Blame, Edit, EditKind, EditSite, Schemata};
use crate::judge::Worker;
use crate::language::{Linkage, template};

/// More edits than this in one build keep the likeliest waiting for too long.
pub const EDITS_PER_BUILD: usize = 200;
/// After this many failed builds of a batch, what is left of it is built an edit at a time.
const MOST_FAILURES: usize = 12;
/// After this many, its edits of variables are built apart from the rest.
const FAILURES_BEFORE_SPLIT: usize = 3;

/// What became of an edit.
#[derive(Clone)]
pub enum MutantBuild {
    Ready(Variant),
    /// It does not compile.
    Invalid,
    /// It needs a build of its own.
    Apart,
}

/// Edits in the order that they will be asked for. A batch is built when one of its edits first is.
pub struct SharedBuilds<'a> {
    subject: &'a SubjectProgram<'a>,
    edits: &'a [Edit],
    profile: BuildProfile,
    /// For each edit, its batch and its place in that.
    places: Vec<Option<(usize, usize)>>,
    batches: Vec<EditBatch>,
}

struct EditBatch {
    members: Vec<usize>,
    built: OnceLock<Result<Vec<MutantBuild>>>,
}

impl<'a> SharedBuilds<'a> {
    /// Neighbouring edits go to different batches, so that `jobs` workers each start by building one.
    pub fn new(
        subject: &'a SubjectProgram<'a>,
        edits: &'a [Edit],
        profile: BuildProfile,
        jobs: usize,
    ) -> Self {
        let mut this = Self { subject, edits, profile, places: vec![None; edits.len()], batches: Vec::new() };
        let shares = |index: &usize| edits[*index].site.is_some() || subject.rules.probe.switch.is_none();
        let shared: Vec<usize> = (0..edits.len()).filter(shares).collect();
        for round in shared.chunks(EDITS_PER_BUILD * jobs) {
            let width = round.len().div_ceil(EDITS_PER_BUILD / 4).min(jobs);
            for first in 0..width {
                let members: Vec<usize> = round.iter().copied().skip(first).step_by(width).collect();
                for (place, &index) in members.iter().enumerate() {
                    this.places[index] = Some((this.batches.len(), place));
                }
                this.batches.push(EditBatch { members, built: OnceLock::new() });
            }
        }
        this
    }

    pub fn get(&self, worker: &mut Worker, index: usize) -> Result<MutantBuild> {
        let Some((batch, place)) = self.places[index].filter(|_| self.subject.shares_builds()) else {
            return Ok(MutantBuild::Apart);
        };
        let EditBatch { members, built } = &self.batches[batch];
        let edits: Vec<&Edit> = members.iter().map(|&member| &self.edits[member]).collect();
        let built = built.get_or_init(|| build_together(self.subject, worker, &edits, self.profile));
        built.as_ref().map(|all| all[place].clone()).map_err(Clone::clone)
    }
}

/// Builds `edits` together, leaving out those that the compiler blames, or halving them if it blames none.
pub fn build_together(
    subject: &SubjectProgram,
    worker: &mut Worker,
    edits: &[&Edit],
    profile: BuildProfile,
) -> Result<Vec<MutantBuild>> {
    let (rules, source) = (subject.rules, &subject.text);
    // The compiler must list all errors, in a form that we read.
    let flags =
        [profile.flags(subject.traits), template::words(subject.traits.profiles.listing_flags)].concat();
    let (files, renamed) = (&subject.program.files, subject.traits.compiler.name_in_messages);
    let names: Vec<&str> = files
        .iter()
        .map(|file| renamed.or_else(|| file.path.file_name()?.to_str()).unwrap_or(&file.name))
        .collect();
    let roots: Vec<usize> = files.iter().map(|file| file.root).collect();
    let mut results = vec![MutantBuild::Apart; edits.len()];
    let (mut pending, mut failures) = (vec![(0..edits.len()).collect::<Vec<usize>>()], 0);
    let mut has_blamed_sites = false;
    while let Some(mut group) = pending.pop().filter(|_| failures < MOST_FAILURES && !subject.is_late()) {
        let schemata = Schemata::new(
            rules,
            source,
            &roots,
            &group.iter().map(|&index| edits[index]).collect::<Vec<_>>(),
            profile.preamble(subject.traits),
        );
        let log = match subject.build(worker, &schemata.text, flags.clone())? {
            Err(unbuilt) => unbuilt.log,
            Ok(built) => {
                let built = profile.ready(built);
                let shared = Arc::new(SharedBuild {
                    program: built,
                    unedited: schemata.unedited(),
                    tracing: schemata.tracing(),
                });
                for (place, &index) in group.iter().enumerate() {
                    results[index] = MutantBuild::Ready(Variant::of(&shared, schemata.choice(place)));
                }
                continue;
            }
        };
        failures += 1;

        let changes = |places: &BTreeSet<usize>| {
            places.iter().any(|&place| edits[group[place]].apply(source) != *source)
        };
        let blame = schemata.blame(&names, &log);
        subject.judge.events.detail(format!("{} edits do not compile together: {blame:?}", group.len()));
        let (blamed, verdict) = match blame {
            Blame::Edits(places) if changes(&places) => (places, MutantBuild::Invalid),
            Blame::Edits(places) => (places, MutantBuild::Apart),
            // Where types reach across statements, an edit that changes something may have broken a site that is not its own.
            // That is rare, so the first such blame is believed.
            Blame::Sites(places)
                if subject.traits.syntax.linkage == Linkage::Objects
                    || !std::mem::replace(&mut has_blamed_sites, true)
                    || !changes(&places)
                    || failures > MOST_FAILURES / 2 =>
            {
                (places, MutantBuild::Apart)
            }
            Blame::Sites(_) | Blame::Unknown => {
                pending.extend(
                    [group.split_off(group.len() / 2), group].into_iter().filter(|half| half.len() > 1),
                );
                continue;
            }
        };
        for &place in blamed.iter().rev() {
            results[group.remove(place)] = verdict.clone();
        }
        // A wrong variable causes the errors that come one at a time, which must not hold up the other edits.
        let (variables, others): (Vec<usize>, Vec<usize>) = group.iter().partition(|&&index| {
            failures == FAILURES_BEFORE_SPLIT && edits[index].kind == EditKind::Variable
        });
        pending.extend([variables, others].into_iter().filter(|group| !group.is_empty()));
    }
    Ok(results)
}

/// Builds a switch at the site of each edit, with nothing behind it, and takes their site from the edits
/// where that fails to compile. Gives the build, if one holds all the rest.
pub fn check_sites(
    subject: &SubjectProgram,
    worker: &mut Worker,
    edits: &mut [Edit],
    profile: BuildProfile,
) -> Result<Option<Variant>> {
    let mut sites = HashSet::new();
    let firsts = edits.iter().filter(|edit| edit.site.as_ref().is_some_and(|site| sites.insert(site)));
    let blanks: Vec<Edit> = firsts.map(Edit::unchanged).collect();
    let (mut builds, mut unusable) = (Vec::new(), HashSet::<&EditSite>::new());
    for (blank, built) in
        blanks.iter().zip(build_together(subject, worker, &Vec::from_iter(&blanks), profile)?)
    {
        match built {
            MutantBuild::Ready(variant) => builds.push(variant),
            _ => unusable.extend(&blank.site),
        }
    }
    for edit in edits {
        edit.site.take_if(|site| unusable.contains(&*site));
    }
    builds.dedup_by(|a, b| a.shares_build_with(b));
    // Halving has left the sites in several builds, and a trace needs them in one.
    if builds.len() > 1 {
        let usable =
            blanks.iter().filter(|blank| blank.site.as_ref().is_some_and(|it| !unusable.contains(it)));
        let again = build_together(subject, worker, &Vec::from_iter(usable), profile)?;
        let ready = |built| if let MutantBuild::Ready(variant) = built { Some(variant) } else { None };
        builds = again.into_iter().map(ready).collect::<Option<_>>().unwrap_or_default();
        builds.dedup_by(|a, b| a.shares_build_with(b));
    }
    Ok(builds.pop().filter(|_| builds.is_empty()))
}
