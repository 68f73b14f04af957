//! The command line: a file for each command. Exit statuses are chosen here and nowhere else.

mod add;
mod audit;
mod bundle;
mod cases;
mod compare;
mod doctor;
mod explain;
mod flags;
mod generate;
mod grade;
mod hack;
mod handout;
mod infer;
mod init;
mod lsp;
mod manual;
mod new;
mod printer;
mod replay_flags;
mod run;
mod statement;
mod status;
mod stress;
mod try_once;
mod typed_paths;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::{ArgMatches, CommandFactory, FromArgMatches, Parser, Subcommand};

use crate::config::UserConfig;
use crate::diagnostic::{Context, Result};
use crate::exec::BackEnd;
use crate::report::json;
use crate::sys;
use crate::workflows::Workspace;
use printer::Printer;
use status::CommandStatus;

/// Judge competitive-programming solutions, find the smallest input that fails, and the line at fault.
#[derive(Debug, Parser)]
#[command(name = "blockhouse", bin_name = "blockhouse", version, max_term_width = 100, after_help = EXAMPLES)]
struct Cli {
    #[command(flatten)]
    global: flags::Global,
    #[command(subcommand)]
    command: TopCommand,
}

const EXAMPLES: &str = "\
Examples:
  blockhouse run                  judge every solution here on every case
  blockhouse try a.cpp            run it once, on an input that you type
  blockhouse stress a.cpp         search for the smallest input that a.cpp gets wrong
  blockhouse explain a.cpp        name the line at fault
  blockhouse init --example demo  write out a problem to try these on

Exit status: 0 all as expected, 1 a finding, 2 something could not be judged, 130 interrupted.";

#[derive(Debug, Subcommand)]
enum TopCommand {
    Run(run::Args),
    Try(try_once::Args),
    Stress(stress::Stress),
    Shrink(stress::Shrink),
    Compare(compare::Args),
    Hack(hack::Args),
    Explain(explain::Args),
    Grade(grade::Args),
    Handout(handout::HandoutArgs),
    Check(handout::CheckArgs),
    #[command(subcommand)]
    Cases(cases::CasesCommand),
    Init(init::Init),
    Listen(init::Listen),
    Statement(statement::Args),
    Lsp(lsp::Args),
    New(new::Args),
    Bundle(bundle::Args),
    Doctor(doctor::Args),
    Completions(manual::Completions),
    Man(manual::Man),
}

impl TopCommand {
    fn execute(&self, workspace: &Workspace, printer: &Printer) -> Result<CommandStatus> {
        match self {
            Self::Run(args) => args.execute(workspace, printer),
            Self::Try(args) => args.execute(workspace, printer),
            Self::Stress(args) => args.execute(workspace, printer),
            Self::Shrink(args) => args.execute(workspace, printer),
            Self::Compare(args) => args.execute(workspace, printer),
            Self::Hack(args) => args.execute(workspace, printer),
            Self::Explain(args) => args.execute(workspace, printer),
            Self::Grade(args) => args.execute(workspace, printer),
            Self::Handout(args) => args.execute(workspace, printer),
            Self::Check(args) => args.execute(workspace, printer),
            Self::Cases(command) => command.execute(workspace, printer),
            Self::Init(args) => args.execute(workspace, printer),
            Self::Listen(args) => args.execute(workspace, printer),
            Self::Statement(args) => args.execute(workspace, printer),
            Self::Lsp(args) => Ok(args.execute(workspace)),
            Self::New(args) => args.execute(workspace, printer),
            Self::Bundle(args) => args.execute(workspace, printer),
            Self::Doctor(args) => args.execute(workspace, printer),
            Self::Completions(args) => args.execute(Cli::command()),
            Self::Man(args) => args.execute(Cli::command()),
        }
    }
}

pub fn main() -> ExitCode {
    let mut definition = Cli::command();
    let (cli, matches) = match parse(&mut definition) {
        Ok(parsed) => parsed,
        Err(error) => return refuse(&error),
    };
    let names = std::iter::successors(matches.subcommand(), |(_, inner)| inner.subcommand());
    let name = names.map(|(name, _)| name).collect::<Vec<_>>().join(" ");
    let printer = Printer::new(&cli.global, name, replay_flags::given(&definition, &matches));
    let status =
        open(&cli, &matches, &printer).and_then(|workspace| cli.command.execute(&workspace, &printer));
    ExitCode::from(status.unwrap_or_else(|error| printer.fail(&error)) as u8)
}

/// Only a first reading can tell which words are paths.
fn parse(definition: &mut clap::Command) -> Result<(Cli, ArgMatches), clap::Error> {
    let typed = Vec::from_iter(std::env::args_os());
    let mut matches = definition.try_get_matches_from_mut(&typed)?;
    let folder = matches.get_one::<PathBuf>("folder").map(PathBuf::as_path);
    let words = typed_paths::expanded(&typed, &matches, folder);
    if words != typed {
        matches = definition.try_get_matches_from_mut(words)?;
    }
    Ok((Cli::from_arg_matches(&matches)?, matches))
}

/// Readies the process, starts to watch for Ctrl-C, and opens the problem folder.
fn open(cli: &Cli, matches: &ArgMatches, printer: &Printer) -> Result<Workspace> {
    BackEnd::chosen()?;
    sys::prepare_process().to("prepare to run programs")?;
    printer.interrupt.watch()?;
    let mut workspace = Workspace::open(cli.global.folder.as_deref(), &printer.interrupt, printer.events())?;
    workspace.jobs = cli.global.jobs.map_or(workspace.jobs, usize::from);
    workspace.confinement = flags::Confining::asked(matches);
    // A grade must not depend on who ran it, and `grade` takes no solution.
    if !matches!(cli.command, TopCommand::Grade(_) | TopCommand::Handout(_) | TopCommand::Check(_)) {
        workspace.user_config = UserConfig::path();
        workspace.command = Some(printer.command.clone());
    }
    Ok(workspace)
}

/// A usage error, or help. A script that asked for JSON still gets it.
fn refuse(error: &clap::Error) -> ExitCode {
    let _ = error.print();
    let words: Vec<_> = std::env::args_os().skip(1).take_while(|word| word != "--").collect();
    if error.use_stderr() && words.iter().any(|word| word == "--json") {
        let command =
            words.iter().filter_map(|word| word.to_str()).find(|word| TopCommand::has_subcommand(word));
        let text = error.to_string();
        let message = text.split("\n\n").next().unwrap_or_default().trim_start_matches("error: ");
        let _ = printer::print(&sys::console::pipeable(json::error(command.unwrap_or_default(), message)));
    }
    ExitCode::from(if error.use_stderr() { CommandStatus::Unjudged } else { CommandStatus::Expected } as u8)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_command_line_is_well_formed() {
        Cli::command().debug_assert();
    }
}
