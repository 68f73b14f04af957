//! `blockhouse completions` and `blockhouse man`, both made from the command line's own definition.

use clap_mangen::Man as Page;

use super::printer::print;
use super::status::CommandStatus;
use crate::diagnostic::{Context, Result};

/// Print a shell's completion script
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:\n  source <(blockhouse completions bash)\n  \
                        blockhouse completions fish > ~/.config/fish/completions/blockhouse.fish\n  \
                        blockhouse completions powershell | Out-String | Invoke-Expression")]
pub struct Completions {
    shell: clap_complete::Shell,
}

impl Completions {
    pub fn execute(&self, mut root: clap::Command) -> Result<CommandStatus> {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut root, "blockhouse", &mut script);
        print(&String::from_utf8_lossy(&script)).map(|()| CommandStatus::Expected)
    }
}

/// Print the manual page
#[derive(Debug, clap::Args)]
#[command(
    after_help = "Examples:\n  blockhouse man | man -l -\n  blockhouse man > ~/.local/share/man/man1/blockhouse.1"
)]
pub struct Man {}

impl Man {
    pub fn execute(&self, root: clap::Command) -> Result<CommandStatus> {
        let mut page = Vec::new();
        write_page(&root, &mut page).to("make the manual page")?;
        print(&String::from_utf8_lossy(&page)).map(|()| CommandStatus::Expected)
    }
}

/// One page for all commands, each with its own flags and examples.
fn write_page(root: &clap::Command, page: &mut Vec<u8>) -> std::io::Result<()> {
    let man = Page::new(root.clone());
    man.render_title(page)?;
    man.render_name_section(page)?;
    man.render_synopsis_section(page)?;
    man.render_options_section(page)?;
    let overview = root.get_after_help().map(ToString::to_string).unwrap_or_default();
    page.extend((section("OVERVIEW", &overview) + &sections(root, "blockhouse")).into_bytes());
    Ok(())
}

/// A section for each command that is `command` or is below it. `name` is the words that name it.
fn sections(command: &clap::Command, name: &str) -> String {
    if command.has_subcommands() {
        return command
            .get_subcommands()
            .map(|it| sections(it, &format!("{name} {}", it.get_name())))
            .collect();
    }
    let help = command.clone().bin_name(name).term_width(72).disable_help_flag(true).render_long_help();
    section(&format!("\"{}\"", name.to_uppercase()), &help.to_string())
}

fn section(heading: &str, text: &str) -> String {
    let verbatim = |line: &str| format!("\\&{}\n", line.replace('\\', "\\e").replace('-', "\\-"));
    format!(".SH {heading}\n.nf\n{}.fi\n", text.lines().map(verbatim).collect::<String>())
}
