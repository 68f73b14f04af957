//! Downloads and rosters as teachers bring them.

use std::fs;
use std::io::{Cursor, Write};

use proptest::prelude::*;
use zip::write::SimpleFileOptions;

use super::*;

/// A name that ends in `/` is a folder, and one that ends in `@` a symbolic link.
fn zip(entries: &[(&str, &[u8])]) -> Vec<u8> {
    let mut writer = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let options = SimpleFileOptions::default().compression_level(Some(1));
    for (name, bytes) in entries {
        if let Some(link) = name.strip_suffix('@') {
            writer.add_symlink(link, "elsewhere", options).unwrap();
        } else {
            writer.start_file(*name, options).unwrap();
            writer.write_all(bytes).unwrap();
        }
    }
    writer.finish().unwrap().into_inner()
}

fn zip_of(names: &[&str]) -> Vec<u8> {
    zip(&names.iter().map(|name| (*name, name.as_bytes())).collect::<Vec<_>>())
}

fn load(download: &[u8], roster: Option<&[u8]>) -> Result<Class> {
    let folder = tempfile::tempdir().unwrap();
    let (path, roster_path) = (folder.path().join("download.zip"), folder.path().join("roster.csv"));
    fs::write(&path, download).unwrap();
    fs::write(&roster_path, roster.unwrap_or_default()).unwrap();
    let roster = roster.map(|_| Roster::read(&roster_path)).transpose()?;
    Class::load(&path, roster, &Assignment::default(), "lab", &[])
}

/// A line for each student: their label, their ID, whether they are late, and their files.
fn summary(class: &Class) -> Vec<String> {
    let line = |submission: &Submission| {
        let Student { label, id, late, .. } = &submission.student;
        let files = match submission.unpack().unwrap() {
            Ok(_) if submission.is_missing() => "missing".into(),
            Ok(files) => files.paths().map(|path| path.display().to_string()).collect::<Vec<_>>().join(" "),
            Err(reason) => reason,
        };
        let id = id.as_ref().map_or(String::new(), |id| format!(" #{id}"));
        format!("{label}{id}{}: {files}", if *late { " late" } else { "" })
    };
    class.submissions.iter().map(line).collect()
}

fn students(names: &[&str]) -> Vec<String> {
    summary(&load(&zip_of(names), None).unwrap())
}

#[test]
fn canvas_names_give_the_student_and_the_latest_attempt() {
    let names = [
        "doejane_101_9001_Main.java",
        "doejane_LATE_101_10020_Main-1.java",
        "müllerzoë_102_9002_my_sum 2.py",
        "group_2_1045_88213_a.c",
        "o_neil_104_9004_1_sum.c",
        "lee_105_text.html",
        "lee_106_9006_a.c",
        "LATE_anon_x7Bq2_9007_a.c",
        "walk-in.c",
        "roe_107_9008_sum.c",
        "roe_LATE_107_9009_sum.py",
    ];
    let class = load(&zip_of(&names), None).unwrap();
    assert_eq!(class.lms.traits().name, "Canvas");
    assert_eq!(
        summary(&class),
        [
            "anon_x7Bq2 late: a.c",
            "doejane #101 late: Main-1.java",
            "group_2 #1045: a.c",
            "lee (105) #105: text.html",
            "lee (106) #106: a.c",
            "müllerzoë #102: my_sum 2.py",
            "o_neil #104: 1_sum.c",
            "roe #107 late: sum.py",
            "walk-in: walk-in.c",
        ]
    );
    let folder = tempfile::tempdir().unwrap();
    class.submissions[1].unpack().unwrap().unwrap().write_to(folder.path()).unwrap();
    assert_eq!(fs::read_to_string(folder.path().join("Main-1.java")).unwrap(), names[1]);
}

#[test]
fn moodle_names_give_the_student_in_folders_or_flat() {
    let names = [
        "Zoë Müller_7_assignsubmission_file/src/a.c",
        "Zoë Müller_7_assignsubmission_onlinetext/onlinetext.html",
        "Jo Doe_8_assignsubmission_file_/b-1.py",
        "Al Roe_9_assignsubmission_file_my_sum.c",
    ];
    assert_eq!(
        students(&names),
        ["Al Roe #9: my_sum.c", "Jo Doe #8: b-1.py", "Zoë Müller #7: onlinetext.html src/a.c"]
    );
    assert_eq!(students(&names[..1]), ["Zoë Müller #7: a.c"]);
}

#[test]
fn wrapping_folders_and_litter_are_seen_through() {
    let table: [(&[&str], &[&str]); 8] = [
        (&["hw_1_2_ann.c", "hw_1_2_bo.c"], &["hw_1_2_ann: hw_1_2_ann.c", "hw_1_2_bo: hw_1_2_bo.c"]),
        (&["ann_1_2_a.c.bak", "._ann_1_2_a.c"], &["ann #1: a.c.bak"]),
        (&["hw-submissions/hw-ann-b/a.c", "hw-submissions/hw-bo/.git/HEAD"], &["ann-b: a.c", "bo: "]),
        (&["w\\x\\s10.c", "w\\x\\s9\\y\\a.c", "__MACOSX/w/._x", "w/.DS_Store"], &["s9: a.c", "s10: s10.c"]),
        (&["ann/main.c", "ann/list.c"], &["ann: list.c main.c"]),
        (&["ann/sum.c"], &["ann: sum.c"]),
        (&["a.b.c", "a.b.pdf", "bo/", "README.md", "roster.csv"], &["a.b: a.b.c a.b.pdf", "bo: "]),
        (&["ann/Cargo.toml", "ann/target/big", "target/a.c"], &["ann: Cargo.toml", "target: a.c"]),
    ];
    for (names, wanted) in table {
        assert_eq!(students(names), wanted);
    }
}

#[test]
fn zips_inside_the_zip_are_unpacked() {
    let inner = zip(&[("again.ZIP", &zip_of(&["hw/main.c", "hw/lib/list.h"]))]);
    let download = zip(&[("ann.zip", &inner), ("bo.zip", b"not a zip")]);
    let wanted = ["ann: lib/list.h main.c", "bo: bo.zip"];
    assert_eq!(summary(&load(&download, None).unwrap()), wanted);
    assert_eq!(summary(&load(&zip(&[("class.zip", &download)]), None).unwrap()), wanted);
}

#[test]
fn a_name_that_is_not_utf8_is_read_as_code_page_437() {
    let mut download = zip(&[("Zo#.c", b"")]);
    for at in memchr::memmem::find_iter(&download.clone(), b"Zo#.c") {
        download[at + 2] = 0x89;
    }
    assert_eq!(load(&download, None).unwrap().submissions[0].student.label, "Zoë");
}

#[test]
fn an_unsafe_submission_is_refused_and_the_rest_are_kept() {
    let nested = (0..5).fold(zip_of(&["a.c"]), |inner, _| zip(&[("z.zip", &inner)]));
    let slice = zip(&[("zeros", &vec![0; 26 << 20])]);
    let many: Vec<String> = (0..5001).map(|number| number.to_string()).collect();
    let download = zip(&[
        ("a/../../a.c", b""),
        ("b.zip", &zip_of(&["..\\b.c"])),
        ("c/c.c@", b""),
        ("d.zip", &zip(&[("1.zip", &slice), ("2.zip", &slice), ("3.zip", &slice), ("4.zip", &slice)])),
        ("e.zip", &nested),
        ("f.zip", &zip_of(&many.iter().map(String::as_str).collect::<Vec<_>>())),
        ("g.zip", &zip_of(&["x", "x/y"])),
        ("h.zip", &zip_of(&["/tmp/h.c"])),
        ("i.zip", &zip_of(&[&"i".repeat(256)])),
        ("ok.c", b""),
    ]);
    assert_eq!(
        summary(&load(&download, None).unwrap()),
        [
            "a: `a/../../a.c` climbs out of its folder",
            "b: `../b.c` climbs out of its folder",
            "c: `c/c.c` is a symbolic link",
            "d: it expands to more than 100 MiB",
            "e: its archives are nested more than 4 deep",
            "f: it holds more than 5,000 files",
            "g: `g.zip/x` is both a file and a folder",
            "h: `/tmp/h.c` climbs out of its folder",
            "i: a file's name is too long, or holds a NUL",
            "ok: ok.c",
        ]
    );
}

#[test]
fn a_folder_is_read_without_following_links_or_the_teachers_own_files() {
    let folder = tempfile::tempdir().unwrap();
    let at = |name: &str| folder.path().join(name);
    ["ann", "bo", "cy", "results"].iter().for_each(|name| fs::create_dir(at(name)).unwrap());
    fs::write(at("ann/a.c"), "").unwrap();
    std::os::unix::fs::symlink("../ann/a.c", at("bo/a.c")).unwrap();
    let class = Class::load(folder.path(), None, &Assignment::default(), "lab", &[at("results")]).unwrap();
    assert_eq!(summary(&class), ["ann: a.c", "bo: `bo/a.c` is a symbolic link", "cy: "]);
}

#[test]
fn a_roster_reads_the_same_however_it_was_saved() {
    let rosters: [&[u8]; 6] = [
        "name,email\nZoë Müller,zm@example.edu\nJo Doe,jd@example.edu\n".as_bytes(),
        b"CS 101, autumn;;\r\n;;\r\nName;E-mail;\r\nZo\xeb M\xfcller;zm@example.edu;\r\n;;\r\nJo Doe;jd@example.edu;\r\n",
        "\u{feff}sep=;\nFirst name;Surname\nZoë;Müller\n Jo ; Doe \n".as_bytes(),
        "Students\n\nStudent\tSection\nMüller, Zoë\tA\nJo Doe\tB".as_bytes(),
        "Zoë Müller\nJo Doe\nJo Doe\n".as_bytes(),
        "name\nMüller, Zoë\nJo Doe\n".as_bytes(),
    ];
    for roster in rosters {
        let class = load(&zip_of(&["mullerzoe_1_2_a.c"]), Some(roster)).unwrap();
        assert_eq!(summary(&class), ["Jo Doe: missing", "mullerzoe #1: a.c"], "{}", roster.escape_ascii());
    }
}

#[test]
fn each_systems_own_roster_matches_its_download() {
    let table: [(&[&str], &str, &[&str]); 4] = [
        (
            &["lee_1_9_a.c"],
            "Student,ID,Section\n  Points Possible,,\nLee,2,A\nLee,1,A\n",
            &["lee #1: a.c", "Lee #2: missing"],
        ),
        (
            &["Participant_7_assignsubmission_file/a.c"],
            "Identifier,Full name\nParticipant 7,Al\nParticipant 8,Bo\n",
            &["Bo #8: missing", "Participant #7: a.c"],
        ),
        (
            &["hw1-al99/a.c", "hw1-guest/a.c"],
            "identifier,github_username,name\ns1,al99,Al\ns2,bo7,Bo\ns3,,Cy\n",
            &["bo7 #s2: missing", "Cy #s3: missing", "hw1-al99 #s1: a.c", "hw1-guest: a.c"],
        ),
        (&["hw-submissions/hw-red/a.c"], "name,group_name\nAl,Red\nBo,Red\n", &["Al: a.c", "Bo: a.c"]),
    ];
    for (names, roster, wanted) in table {
        let mut found = summary(&load(&zip_of(names), Some(roster.as_bytes())).unwrap());
        found.sort_by_key(|line| line.to_lowercase());
        assert_eq!(found, wanted);
    }
}

#[test]
fn one_students_folder_is_no_wrapper() {
    let program: [(&str, &[u8]); 2] = [("ann/add.py", b"import digits\n"), ("ann/digits.py", b"BASE = 10\n")];
    assert_eq!(summary(&load(&zip(&program), None).unwrap()), ["ann: add.py digits.py"]);
    let download = zip(&[("ann/ex1.py", b""), ("ann/ex2.py", b"")]);
    assert_eq!(summary(&load(&download, Some(b"ann\n")).unwrap()), ["ann: ex1.py ex2.py"]);
    assert_eq!(students(&["hw-submissions/hw-ann/x.py", "hw-submissions/hw-ann/y.py"]), ["ann: x.py y.py"]);
    assert_eq!(
        students(&["1-2 - Ann Roe - May 5, 2026 900 AM/x.c", "1-2 - Ann Roe - May 6, 2026 900 AM/y.c"]),
        ["Ann Roe #1: x.c y.c"]
    );
}

#[test]
fn work_that_matches_nobody_spares_whoever_it_may_be_from_a_zero() {
    let roster = "name,id\nAl Roe,al.lee+1@example.edu\nJohn Poe,2\nCy Doe,3\n";
    let class = load(&zip_of(&["al roe.c", "jon poe.c"]), Some(roster.as_bytes())).unwrap();
    let absent = class.submissions.iter().filter(|it| it.is_missing()).map(|it| it.enrolment.exemption);
    assert_eq!(Vec::from_iter(absent), [None, Some(Exemption::Unmatched)]);
}

#[test]
fn a_name_that_a_roster_has_in_another_code_page_gets_no_zero() {
    // José Núñez as Excel saves him in its Macintosh and MS-DOS forms, and Łukasz Żółć in Windows-1250.
    let table: [(&[u8], &str); 3] = [
        (b"Jos\x8e N\x9c\x96ez", "José Núñez.c"),
        (b"Jos\x82 N\xa3\xa4ez", "Núñez José.c"),
        (b"\xa3ukasz \xaf\xf3\xb3\xe6", "Łukasz Żółć.c"),
    ];
    for (name, file) in table {
        let roster = [b"name,id\nAl Roe,1\nCy Doe,2\n", name, b",3\n"].concat();
        let class = load(&zip_of(&["al roe.c", file]), Some(&roster)).unwrap();
        let absent = class.submissions.iter().filter(|it| it.is_missing());
        let zeros = absent.filter(|it| it.enrolment.exemption.is_none()).map(|it| it.student.label.as_str());
        assert_eq!(Vec::from_iter(zeros), ["Cy Doe"], "{file}");
    }
}

#[test]
fn a_roster_that_leaves_doubt_is_an_error() {
    let table = [
        ("al,Al Roe\n", "cannot tell which column"),
        ("name\nBo\n", "has a row for 0 of 1 submission, and none for al"),
        ("name\n", "lists no students"),
        ("name,id\n\"Al,1\nBo,2\n", "runs over several lines"),
        ("name,id\nAl,1\nAl,2\n", "fits 2 rows"),
        ("name,id\nAl,1\n\nBo,1.0\n", "line 4: the ID 1 is also on line 2"),
        ("name,id\nAl,1.2E+11\n", "rounded by a spreadsheet"),
    ];
    for (roster, wanted) in table {
        let error = load(&zip_of(&["al.c"]), Some(roster.as_bytes())).err().unwrap();
        assert!(error.message.contains(wanted), "{error}");
    }
}

fn jumble(pieces: &'static [&str]) -> impl Strategy<Value = String> {
    prop::collection::vec(prop::sample::select(pieces), 1..14).prop_map(|pieces| pieces.concat())
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 1000,
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn mangled_downloads_and_rosters_never_panic_or_leave_the_folder(
        names in prop::collection::hash_set(jumble(&[
            "_", "_1", "_22_", "é_1_2_", "_LATE", "LATE", "anon", "/", "\\", ".", "..", "-1", "a.c", ".zip",
            "_text.html", "a_3_assignsubmission_file", "-submissions", "_attempt_2026-01-01-00-00-00", "1-2 - ", " - 2026 1",
        ]), 1..4),
        roster in prop::option::of(jumble(&["name", "id", "team", ",", ";", "\n", "\"", "é", "1", " ", "@"])),
        damage in prop::option::weighted(0.2, any::<(prop::sample::Index, u8)>()),
    ) {
        let mut download = zip_of(&names.iter().map(String::as_str).collect::<Vec<_>>());
        if let Some((at, byte)) = damage {
            *at.get_mut(&mut download) = byte;
        }
        if let Ok(class) = load(&download, roster.as_ref().map(String::as_bytes)) {
            for files in class.submissions.iter().flat_map(|submission| submission.unpack()).flatten() {
                let is_inside = |path: &Path| {
                    path.file_name().is_some()
                        && path.components().all(|part| matches!(part, std::path::Component::Normal(_)))
                };
                prop_assert!(files.paths().all(is_inside));
            }
        }
    }
}
