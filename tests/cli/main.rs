//! Drives the real `blockhouse` binary, with real compilers. A module for each command or concern.

mod accidents;
mod add;
mod agreement;
mod architecture;
mod audit;
mod bugs;
mod building;
mod bundle;
mod calls;
mod case_parts;
mod checkers;
mod compare;
#[cfg(target_os = "linux")]
mod containment;
mod contest;
mod differences;
mod docs;
mod evidence;
mod explain;
mod explain_files;
mod fast_paths;
#[cfg(target_os = "linux")]
mod faults;
mod feedback;
mod fire_net;
mod folder;
mod forbid;
#[cfg(target_os = "linux")]
mod fork_server;
mod generate;
mod grade;
mod guess;
mod hack;
mod handout;
mod icpc;
mod interaction;
#[cfg(target_os = "linux")]
mod jvm_host;
mod languages;
mod libraries;
mod lsp;
mod many_problems;
mod names;
#[cfg(target_os = "linux")]
mod native_server;
mod new;
mod packages;
mod patterns;
mod persistent;
#[cfg(target_os = "linux")]
mod portable;
#[cfg(target_os = "linux")]
mod processes;
mod projects;
#[cfg(target_os = "linux")]
mod prompts;
mod released;
mod run;
#[cfg(target_os = "linux")]
mod sandbox;
mod saving_statements;
mod self_test;
mod snapshots;
mod statements;
mod stress;
mod system;
mod terms;
mod text;
mod toolchains;
mod trust;
mod try_once;
mod unit_tests;
mod unread_rules;
#[cfg(target_os = "linux")]
mod user;
mod user_config;
#[cfg(windows)]
mod windows;
#[cfg(windows)]
mod windows_paths;
#[cfg(windows)]
mod windows_tools;
