//! Drives the real `blockhouse` binary, with real compilers. A module for each command or concern.

mod folder;
mod grade;
mod run;
