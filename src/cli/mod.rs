//! The command line: a file for each command. Exit statuses are chosen here and nowhere else.

mod add;
mod audit;
mod cases;
mod doctor;
mod explain;
mod flags;
mod generate;
mod grade;
mod hack;
mod infer;
mod init;
mod junit;
mod manual;
mod replay_flags;
mod run;
mod session;
mod status;
mod stress;
mod try_once;

use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

use crate::config::UserConfig;
use crate::diagnostic::Result;
use crate::report::json;
use session::Session;
use status::Status;

/// Judge competitive-programming solutions, find the smallest input that fails, and the line at fault.
#[derive(Debug, Parser)]
#[command(name = "blockhouse", version, max_term_width = 100, after_help = EXAMPLES)]
struct Cli {
    #[command(flatten)]
    global: flags::Global,
    #[command(subcommand)]
    command: Command,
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
enum Command {
    Run(run::Args),
    Try(try_once::Args),
    Stress(stress::Stress),
    Shrink(stress::Shrink),
    Compare(stress::Compare),
    Hack(hack::Args),
    Explain(explain::Args),
    Grade(grade::Args),
    #[command(subcommand)]
    Cases(cases::Command),
    Init(init::Init),
    Listen(init::Listen),
    Doctor(doctor::Args),
    Completions(manual::Completions),
    Man(manual::Man),
}

impl Command {
    fn execute(&self, session: &Session) -> Result<Status> {
        match self {
            Self::Run(args) => args.execute(session),
            Self::Try(args) => args.execute(session),
            Self::Stress(args) => args.execute(session),
            Self::Shrink(args) => args.execute(session),
            Self::Compare(args) => args.execute(session),
            Self::Hack(args) => args.execute(session),
            Self::Explain(args) => args.execute(session),
            Self::Grade(args) => args.execute(session),
            Self::Cases(command) => command.execute(session),
            Self::Init(args) => args.execute(session),
            Self::Listen(args) => args.execute(session),
            Self::Doctor(args) => args.execute(session),
            Self::Completions(args) => args.execute(Cli::command()),
            Self::Man(args) => args.execute(Cli::command()),
        }
    }
}

pub fn main() -> ExitCode {
    let mut command = Cli::command();
    let matches = match command.try_get_matches_from_mut(std::env::args_os()) {
        Ok(matches) => matches,
        Err(error) => return refuse(&error),
    };
    let cli = match Cli::from_arg_matches(&matches) {
        Ok(cli) => cli,
        Err(error) => return refuse(&error),
    };
    let names =
        std::iter::successors(matches.subcommand(), |(_, inner)| inner.subcommand()).map(|(name, _)| name);
    // A grade must not depend on who ran it.
    let user_config = UserConfig::path().filter(|_| !matches!(cli.command, Command::Grade(_)));
    let name = names.collect::<Vec<_>>().join(" ");
    let mut session = Session::new(cli.global, name, replay_flags::given(&command, &matches), user_config);
    session.confinement = flags::Confining::asked(&matches);
    let status = session.enter().and_then(|()| cli.command.execute(&session));
    ExitCode::from(status.unwrap_or_else(|error| session.fail(&error)) as u8)
}

/// A usage error, or help. A script that asked for JSON still gets it.
fn refuse(error: &clap::Error) -> ExitCode {
    let _ = error.print();
    let words: Vec<_> = std::env::args_os().skip(1).take_while(|word| word != "--").collect();
    if error.use_stderr() && words.iter().any(|word| word == "--json") {
        let command =
            words.iter().filter_map(|word| word.to_str()).find(|word| Command::has_subcommand(word));
        let text = error.to_string();
        let message = text.split("\n\n").next().unwrap_or_default().trim_start_matches("error: ");
        let _ = session::print(&json::error(command.unwrap_or_default(), message));
    }
    ExitCode::from(if error.use_stderr() { Status::Unjudged } else { Status::Expected } as u8)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_command_line_is_well_formed() {
        Cli::command().debug_assert();
    }
}
