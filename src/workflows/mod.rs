//! What each command does, where no module below does it whole. A command returns its result, and never prints.

pub mod add_case;
pub mod bundle;
pub mod cases;
pub mod check;
pub mod compare;
pub mod doctor;
mod earlier_output;
pub mod edit_case;
pub mod grade;
pub mod hack;
pub mod handout;
pub mod infer;
pub mod init;
mod input;
pub mod listen;
pub mod locate;
pub mod new;
pub mod port_baseline;
pub mod run;
pub mod statement;
pub mod stress;
pub mod try_once;
pub mod watch;
mod workspace;

pub use workspace::Workspace;
