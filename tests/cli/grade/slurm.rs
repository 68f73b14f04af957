//! `grade --on slurm`, on a real Slurm of two nodes that the test starts on loopback.

use std::fs;
use std::net::TcpListener;
use std::os::unix::fs::PermissionsExt;
use std::process::{Child, Command, Stdio};

use super::exercises::{hand_in, lab};
use super::resume::interrupt;
use super::{GRADE, enrol, grades, problem};
use crate::folder::{BINARY, Folder, Printed};
use crate::system::eventually;

struct Cluster<'a> {
    folder: &'a Folder,
    daemons: Vec<Child>,
}

impl<'a> Cluster<'a> {
    fn start(folder: &'a Folder) -> Self {
        let mut cluster = Self { folder, daemons: Vec::new() };
        let home = folder.path("cluster").display().to_string();
        let [host, user] =
            [("hostname", "-s"), ("id", "-un")].map(|(program, flag)| cluster.ask(program, flag));
        let listeners = [(); 3].map(|()| TcpListener::bind("127.0.0.1:0").unwrap());
        let [controller, first, second] = listeners.map(|listener| listener.local_addr().unwrap().port());
        let settings = format!(
            "ClusterName=test SlurmctldHost={host}(127.0.0.1) SlurmctldPort={controller}
             SlurmUser={user} SlurmdUser={user} AuthType=auth/munge AuthInfo=socket={home}/munge
             CommunicationParameters=NoInAddrAny,NoCtldInAddrAny StateSaveLocation={home} SlurmdSpoolDir={home}/%n
             SlurmctldPidFile={home}/controller.pid SlurmdPidFile={home}/%n.pid
             SlurmctldLogFile={home}/controller.log SlurmdLogFile={home}/%n.log
             ProctrackType=proctrack/linuxproc TaskPlugin=task/none JobAcctGatherType=jobacct_gather/none
             MpiDefault=none SelectType=select/cons_tres SlurmdParameters=config_overrides ReturnToService=2
             SchedulerParameters=batch_sched_delay=0,sched_interval=1"
        );
        let mut lines: Vec<String> = settings.split_whitespace().map(String::from).collect();
        for (node, port) in [("n1", first), ("n2", second)] {
            lines.push(format!("NodeName={node} NodeHostname={host} NodeAddr=127.0.0.1 Port={port} CPUs=1"));
        }
        lines.push("PartitionName=main Nodes=ALL Default=YES State=UP\n".into());
        folder.file("cluster/slurm.conf", lines.join("\n")).file("cluster/key", format!("{home:64}"));
        fs::set_permissions(folder.path("cluster/key"), fs::Permissions::from_mode(0o400)).unwrap();
        let files = format!("--key-file {home}/key --socket {home}/munge --seed-file {home}/seed");
        cluster.spawn(
            "munged",
            &format!("-F -f {files} --pid-file {home}/munge.pid --log-file {home}/munge.log"),
        );
        eventually(|| folder.path("cluster/munge").exists());
        cluster.spawn("slurmctld", "-D");
        cluster.spawn("slurmd", "-D -N n1");
        cluster.spawn("slurmd", "-D -N n2");
        eventually(|| cluster.ask("sinfo", "--noheader --format=%D:%t") == "2:idle");
        cluster
    }

    /// Every Slurm command reads this cluster's settings, and so talks to no other.
    fn command(&self, program: &str, arguments: &str) -> Command {
        let mut command = self.folder.command_of(program, arguments);
        let path = format!("{}:/usr/sbin", std::env::var("PATH").unwrap());
        command.env("SLURM_CONF", self.folder.path("cluster/slurm.conf")).env("PATH", path);
        command
    }

    fn ask(&self, program: &str, arguments: &str) -> String {
        Printed::of(&mut self.command(program, arguments)).stdout.trim().to_owned()
    }

    fn spawn(&mut self, daemon: &str, arguments: &str) {
        let child = self.command(daemon, arguments).stdout(Stdio::null()).stderr(Stdio::null()).spawn();
        self.daemons.push(child.unwrap());
    }

    /// Starts grading afresh, and gives the ID of the first task once it has a result to lose.
    fn begin_grading(&self) -> (Child, String) {
        _ = fs::remove_dir_all(self.folder.path("out"));
        let mut command = self.command(BINARY, &format!("{GRADE} --on slurm -- --time=5"));
        let grader = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        eventually(|| self.folder.path("out/results/s1.json").exists());
        let tasks = self.ask("squeue", "--noheader --array --format=%i");
        (grader, tasks.lines().find(|task| task.ends_with("_1")).unwrap().to_owned())
    }
}

impl Drop for Cluster<'_> {
    fn drop(&mut self) {
        _ = self.command("scancel", "--name=blockhouse").status();
        for daemon in self.daemons.iter_mut().rev() {
            _ = daemon.kill().and_then(|()| daemon.wait());
        }
    }
}

#[test]
#[ignore = "needs Slurm and munge"]
fn slurm_gives_one_machines_grades_also_when_a_task_is_killed() {
    let folder = problem("");
    enrol(&folder, 12, "sleep 0.15");
    folder.run("grade class --out whole -j6").exits(0);
    let cluster = Cluster::start(&folder);
    let finish = |grader: Child| Printed::from(grader.wait_with_output().unwrap());
    let grade = |options: &str| {
        Printed::of(&mut cluster.command(BINARY, &format!("{GRADE} --on slurm -- {options}")))
    };

    // A task that dies is submitted again.
    let (grader, task) = cluster.begin_grading();
    cluster.ask("scancel", &format!("--batch --signal=USR1 {task}"));
    finish(grader).exits(0).says("shard 1 of Slurm job").says("FAILED");
    assert_eq!(folder.read("out/grades.csv"), folder.read("whole/grades.csv"));

    // One that somebody cancels is reported, and its students get no zero.
    let (grader, task) = cluster.begin_grading();
    cluster.ask("scancel", &task);
    finish(grader).exits(2).says("did not finish: CANCELLED");
    assert_eq!(grades(&folder)[10..], ["s11,,3,", "s12,1,3,WA"]);
    grade("--partition=nowhere").exits(2).says("invalid partition");
    grade("--array=5-1").exits(2).says("is not an array of tasks");
    grade("--array=0-4:2").exits(0);
    assert_eq!(folder.read("out/grades.csv"), folder.read("whole/grades.csv"));

    // An array with gaps has a shard for each task, and the environment's array changes nothing.
    for (options, inherited, tasks) in [("--array=1,2,5", "", 3), ("-a 3,8%1", "", 2), ("", "1,2,5", 2)] {
        for number in 1..=3 {
            fs::remove_file(folder.path(&format!("out/results/s{number}.json"))).unwrap();
        }
        fs::remove_dir_all(folder.path("out/slurm")).unwrap();
        let mut command = cluster.command(BINARY, &format!("{GRADE} --on slurm -- {options}"));
        command.envs((!inherited.is_empty()).then_some(("SBATCH_ARRAY_INX", inherited)));
        Printed::of(&mut command).exits(0).says("3 judged now").never_says("did not finish");
        assert_eq!(folder.read("out/grades.csv"), folder.read("whole/grades.csv"));
        let files = fs::read_dir(folder.path("out/slurm")).unwrap().map(|entry| entry.unwrap().path());
        assert_eq!(files.filter(|path| path.extension().is_some_and(|it| it == "log")).count(), tasks);
    }

    let (grader, _) = cluster.begin_grading();
    interrupt(grader).exits(130).says("cancelled Slurm job");
    eventually(|| cluster.ask("squeue", "--noheader").is_empty());
    assert!(!folder.path("out/results/s11.json").exists());
}

#[test]
#[ignore = "needs Slurm and munge"]
fn slurm_grades_every_exercise_and_the_policy_comes_after() {
    let folder = lab("");
    hand_in(&folder, "al/", ["ex1.sh", "ex2.sh", "ex3.sh"]);
    hand_in(&folder, "bo/", ["", "ex2.sh", ""]);
    folder.file("adjust.csv", "student,add\nbo,1\n");
    let cluster = Cluster::start(&folder);
    let mut command = cluster.command(BINARY, &format!("{GRADE} --adjust adjust.csv --on slurm"));
    Printed::of(&mut command).exits(0).says("2 judged now");
    assert_eq!(grades(&folder), ["al,10,10,AC", "bo,4,10,"]);
}

#[test]
fn a_machine_without_slurm_says_so() {
    let folder = problem("");
    enrol(&folder, 1, "");
    Printed::of(folder.command(&format!("{GRADE} --on slurm")).env("PATH", ""))
        .exits(2)
        .says("cannot run sbatch");
}
