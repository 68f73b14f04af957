//! Running the class's programs, here or on a cluster, and turning each run into a stored result.

pub mod cases;
pub mod excerpts;
pub mod exercise;
mod explain;
pub mod grader;
pub mod identical;
pub mod reference;
mod reruns;
pub mod schedule;
pub mod setting_checks;
pub mod slurm;
pub mod stress;
