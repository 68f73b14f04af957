//! The flags of this command line that a suggested command needs too.

use clap::parser::ValueSource;
use clap::{ArgMatches, Args, Command};

use super::flags::Judging;
use crate::report::terminal::ReplayFlag;

/// Beside those of `Judging`: the flags that say what is built, what gives the answers and where inputs come from.
const OTHERS: [&str; 6] = ["debug", "against", "stderr", "spec", "generator", "validator"];

/// Those that were given in `matches`, which `top` has parsed.
pub fn given(top: &Command, matches: &ArgMatches) -> Vec<ReplayFlag> {
    let (mut command, mut matches) = (top, matches);
    while let Some((name, inner)) = matches.subcommand() {
        (command, matches) = (command.find_subcommand(name).unwrap_or(command), inner);
    }
    let judging = Judging::augment_args(Command::new(""));
    let given = command.get_arguments().filter_map(|flag| {
        let (id, long) = (flag.get_id().as_str(), flag.get_long()?);
        let is_needed = OTHERS.contains(&long) || takes(&judging, long);
        if !is_needed || matches.value_source(id) != Some(ValueSource::CommandLine) {
            return None;
        }
        let name = format!("--{long}");
        let value = matches.get_raw(id)?.next_back().filter(|_| flag.get_action().takes_values());
        let words = match value.map(|value| value.to_string_lossy()) {
            None => vec![name.clone()],
            Some(value) if value.starts_with('-') => vec![format!("{name}={value}")],
            Some(value) => vec![flag.get_short().map_or(name.clone(), |it| format!("-{it}")), value.into()],
        };
        Some(ReplayFlag { name, words, commands: takers(top, long) })
    });
    given.collect()
}

fn takes(command: &Command, long: &str) -> bool {
    command.get_arguments().any(|flag| flag.get_long() == Some(long))
}

/// The commands below `parent` that take the flag, each as the words that name it.
fn takers(parent: &Command, long: &str) -> Vec<Vec<String>> {
    let of_child = |child: &Command| {
        let own = takes(child, long).then(Vec::new).into_iter().chain(takers(child, long));
        own.map(|rest| [vec![child.get_name().to_owned()], rest].concat()).collect::<Vec<_>>()
    };
    parent.get_subcommands().flat_map(of_child).collect()
}
