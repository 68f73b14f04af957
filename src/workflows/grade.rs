//! `grade`: loading an assignment's exercises, and choosing where its students' programs run.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::workspace::Workspace;
use crate::config::{Assignment, Exercise};
use crate::diagnostic::{Context, Diagnostic, Result};
use crate::grade::{GradeOptions, RunOn, Setup, Slurm, TASK_VARIABLE};
use crate::judge::Judge;
use crate::problem::{Overrides, Problem};
use crate::sys::{self, RealPath, Slashed};

/// An assignment, with a judge for each of its exercises.
pub struct LoadedAssignment {
    pub(super) root: PathBuf,
    pub(super) assignment: Assignment,
    pub(super) judges: Vec<Judge>,
    is_time_limit_given: bool,
}

impl LoadedAssignment {
    pub fn load(workspace: &Workspace, overrides: Overrides) -> Result<Self> {
        let root = workspace.root().real_path().to_path("open the problem folder", &workspace.root())?;
        let (assignment, is_time_limit_given) = (Assignment::read(&root)?, overrides.time.is_some());
        let problems = match &assignment.exercises[..] {
            [] => vec![workspace.problem(&Overrides { is_graded: true, ..overrides })?],
            all => {
                all.iter().map(|it| load_exercise(workspace, &root, it, &overrides)).collect::<Result<_>>()?
            }
        };
        let judges = problems.iter().map(|problem| workspace.judge(problem)).collect::<Result<_>>()?;
        Ok(Self { root, assignment, judges, is_time_limit_given })
    }

    pub fn setup<'a>(&'a self, options: &'a GradeOptions) -> Setup<'a> {
        if !options.sandbox {
            let risk = "without the sandbox, a program can read the answers and change your files";
            self.judges[0].events.warn(Diagnostic::new(risk));
        }
        self.quiet_setup(options)
    }

    /// Without the warning that is for running other people's programs.
    pub(super) fn quiet_setup<'a>(&'a self, options: &'a GradeOptions) -> Setup<'a> {
        Setup { root: &self.root, assignment: &self.assignment, judges: &self.judges, options }
    }

    /// `options` for a job array whose tasks each run Blockhouse with `arguments`; or, in such a task, for its shard.
    pub fn on_slurm(
        &self,
        options: GradeOptions,
        arguments: Vec<OsString>,
        sbatch: Vec<OsString>,
    ) -> Result<GradeOptions> {
        if !sys::RUNS_ON_CLUSTERS {
            return Err(Diagnostic::new("Slurm does not run on this system")
                .help("run this on a login node of the cluster, or leave out `--on slurm`"));
        }
        if let Ok(shard) = std::env::var(TASK_VARIABLE) {
            let shard = shard.parse().map_err(|why| Diagnostic::new(format!("{TASK_VARIABLE}: {why}")))?;
            // Not every cluster hides the processors that a task was not given.
            let given = std::env::var("SLURM_CPUS_ON_NODE").ok().and_then(|count| count.parse().ok());
            let jobs = options.jobs.min(given.unwrap_or(usize::MAX));
            return Ok(GradeOptions { place: RunOn::Task(shard), jobs, ..options });
        }
        let mut command = vec![std::env::current_exe().to("find the blockhouse binary")?.into_os_string()];
        command.extend(arguments);
        // Each node would derive a limit of its own.
        let mut problems = self.judges.iter().map(|judge| &judge.problem);
        if let Some(problem) = problems.find(|it| it.package.timing.is_some() && !self.is_time_limit_given) {
            if self.judges.len() > 1 {
                return Err(Diagnostic::new(format!("{} states no time limit", problem.root.slashed()))
                    .help("set `time` under [limits], so that all nodes use the same"));
            }
            command.push(format!("--time-limit={}", problem.limits.time.as_secs_f64()).into());
        }
        let working_folder = std::env::current_dir().to("find the working folder")?;
        Ok(GradeOptions {
            place: RunOn::Slurm(Slurm { command, working_folder, options: sbatch }),
            ..options
        })
    }
}

fn load_exercise(
    workspace: &Workspace,
    root: &Path,
    exercise: &Exercise,
    flags: &Overrides,
) -> Result<Problem> {
    let (name, folder) = (&exercise.name, root.join(&exercise.problem));
    if flags.cases.is_some() {
        return Err(Diagnostic::new("--cases would give every exercise the same cases")
            .help("name each one's folder as its `problem`"));
    } else if !folder.is_dir() {
        let missing = format!("there is no folder {} for this exercise", exercise.problem.slashed());
        return Err(exercise.place.error(missing, "make it, or name another as `problem`"));
    }
    let mut overrides = Overrides { exercise: Some((root.into(), name.clone())), ..flags.clone() };
    for path in
        overrides.checker.iter_mut().chain(&mut overrides.interactor).filter(|it| root.join(it).exists())
    {
        *path = root.join(&*path);
    }

    let prefix = format!("{name}: ");
    let prepared = workspace.load_in(folder, overrides).and_then(|problems| {
        let problem = Problem::only(problems, None)?;
        workspace.report_loading(&problem, &prefix);
        workspace.prepare(problem, &|_| true)
    });
    prepared.map(|(problem, _)| problem).map_err(|error| error.prefixed(&prefix))
}
