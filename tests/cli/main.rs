//! Drives the real `blockhouse` binary, with real compilers. A module for each command or concern.

mod checkers;
mod contest;
mod folder;
mod grade;
mod interaction;
mod packages;
mod run;
