//! Drives the real `blockhouse` binary, with real compilers. A module for each command or concern.

mod accidents;
mod architecture;
mod audit;
mod bugs;
mod building;
mod checkers;
mod compare;
mod contest;
mod docs;
mod explain;
mod faults;
mod fire_net;
mod folder;
mod generate;
mod grade;
mod guess;
mod interaction;
mod packages;
mod processes;
mod released;
mod run;
mod sandbox;
mod stress;
mod user;
