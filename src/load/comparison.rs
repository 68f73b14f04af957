//! Loads a `[[compare]]` table as a problem. It takes nothing from the folder by its name, since that is shared.

use super::{settings, single};
use crate::config::{CompareTable, Config};
use crate::diagnostic::Result;
use crate::formats::description::Description;
use crate::formats::plain::{named_cases, named_programs};
use crate::problem::{Messages, Overrides, Problem, ProblemData, Root, Solution};

impl Problem {
    /// The ports of `table` are the solutions in `flags`.
    pub fn of_comparison(config: &Config, table: &CompareTable, flags: &Overrides) -> Result<Self> {
        let root = Root::new(&config.folder, &config.languages);
        let (mut found, mut messages) = (Description::default(), Messages::default());
        found.package.include = table.include.iter().map(|path| root.locate(path)).collect::<Result<_>>()?;
        for mut source in named_programs(root, &flags.solutions, &mut messages)? {
            source.include.extend_from_slice(&found.package.include);
            found.solutions.solutions.push(Solution::new(source, None));
        }
        settings::choose_checkers(&mut found, root, config, flags)?;
        let usual = root.join("cases").join(&table.name);
        match flags.cases.as_ref().or(table.cases.as_ref()).or(Some(&usual).filter(|it| it.is_dir())) {
            Some(cases) => named_cases(root, cases, &mut found, &mut messages)?,
            None => found.cases.folder = Some(usual.clone()),
        }
        let spec = table.cases.as_ref().map_or(usual, |cases| root.join(cases)).join("input.spec");
        (found.texts.spec, found.texts.new_spec) = (Some(spec.clone()).filter(|it| it.is_file()), Some(spec));
        found.name = Some(table.name.clone());
        settings::apply(&mut found, config, flags, &mut messages);
        let (raw, hash_seed) = (flags.raw || config.raw, flags.hash_seed);
        Ok(Self::new(ProblemData { raw, hash_seed, ..single::finish(root, found, messages) }))
    }
}
