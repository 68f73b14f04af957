//! `lsp`, as any editor sees it.

mod client;
mod panel;

use serde_json::{Value, json};

use crate::folder::Folder;
use crate::system::eventually;
use client::Client;

const SUM_C: &str = r#"#include <stdio.h>
int main(void) {
    int a = 0, b = 0;
    if (scanf("%d %d", &a, &b) != 2) return 1;
    printf("%d\n", a + b); /* é😀 */
}
"#;

const ADDER: &str = "#!/bin/sh\nread a b; echo $((a + b))\n";

/// One case, and the solution `solutions/a`.
fn scripted(body: &str) -> Folder {
    let folder = Folder::sum();
    folder.script("solutions/a", body);
    folder
}

#[track_caller]
fn assert_has(text: &Value, part: &str) {
    assert!(text.as_str().is_some_and(|text| text.contains(part)), "no {part:?} in {text}");
}

#[test]
fn a_save_is_judged_by_the_cases_config_and_statement_as_they_then_are() {
    let (folder, name) = (scripted("echo 6"), "solutions/a");
    let mut client = Client::start(&folder, json!(null));
    client.open(name);
    client.save(name);
    assert_eq!(client.shown(), "a: wrong answer on 1");
    let [verdict] = &client.diagnostics(name)[..] else { panic!() };
    assert_eq!((&verdict["code"], &verdict["severity"]), (&json!("WA"), &json!(1)));
    ["│ 2 3", "│ 5   answer", "│ 6   output"].iter().for_each(|part| assert_has(&verdict["message"], part));
    let kinds = Vec::from_iter(client.heard.iter().filter_map(|it| it["params"]["value"]["kind"].as_str()));
    assert!(matches!(kinds[..], ["begin", "report", .., "end"]), "{kinds:?}");

    assert_eq!(client.save_as(name, ADDER), "a: accepted on 1 case");
    assert_eq!(client.diagnostics(name), [(); 0].map(Value::from));
    folder.file("2.in", "1 1\n").file("2.ans", "2.001\n");
    assert_eq!(client.save_as(name, ADDER), "a: wrong answer on 2");
    folder.file("blockhouse.toml", "check.tolerance = 0.01\n");
    assert_eq!(client.save_as(name, ADDER), "a: accepted on 2 cases");
    folder.file("statement.md", "## Sample Input\n\n```\n7 7\n```\n\n## Sample Output\n\n```\n0\n```\n");
    assert_eq!(client.save_as(name, ADDER), "a: wrong answer on sample-1");
}

#[test]
fn a_config_that_cannot_be_read_is_reported_on_saving() {
    let folder = Folder::sum();
    folder.file("solutions/a.c", SUM_C).file("blockhouse.toml", "limits.tim = '1s'\n");
    let mut client = Client::start(&folder, json!(null));
    client.save("solutions/a.c");
    assert_has(&client.shown().into(), "blockhouse.toml:1:8: unknown key");
}

#[test]
fn unsaved_text_gets_no_verdict() {
    let (folder, name) = (Folder::sum(), "my [a].c");
    folder.file(name, "#include \"b.h\"\nint main(void) { return B; }\n").file("b.h", "#define B 0\n");
    let mut client = Client::start(&folder, json!(null));
    client.open(name);
    client.open("b.h");
    assert_eq!(client.execute("run", name)["verdict"], "WA");
    for edited in [name, "b.h"] {
        client.change(edited, "// new\n");
        assert!(client.diagnostics(name).is_empty());
        let outcome = client.execute("run", name);
        assert_eq!(outcome["verdict"], Value::Null);
        assert_eq!(outcome["message"], format!("{edited} is not saved as you see it; save it first"));
        client.change(edited, &folder.read(edited));
        assert_eq!(client.execute("run", name)["verdict"], "WA");
        assert_eq!(client.diagnostics(name).len(), 1);
    }
    let document = json!({ "uri": client.uri(name), "version": 99 });
    let change = json!({ "textDocument": document, "contentChanges": [{ "text": "HALF" }] });
    client.send(
        &json!({ "method": "textDocument/didChange", "params": change })
            .to_string()
            .replace("HALF", r"\ud83d"),
    );
    assert_eq!(client.execute("run", name)["verdict"], Value::Null);
}

#[test]
fn a_result_is_not_given_to_a_text_that_came_while_it_ran() {
    let (folder, name) = (Folder::sum(), "solutions/a");
    let [began, may_end] = ["began", "may-end"].map(|file| folder.shared(file));
    folder.file("blockhouse.toml", "limits.time = '60s'\n");
    folder.script(name, &format!("touch {began}; until rm {may_end}; do sleep 0.05; done; echo 6"));
    let mut client = Client::start(&folder, json!(null));
    let during = |client: &mut Client, edit: &dyn Fn(&mut Client)| {
        client.open(name);
        let id = client.begin("run", name);
        eventually(|| std::fs::remove_file(&began).is_ok());
        edit(client);
        client.lenses(name);
        folder.file(&may_end, "");
        let outcome = client.response(id)["result"].clone();
        assert!(client.diagnostics(name).is_empty());
        outcome
    };
    assert_eq!(during(&mut client, &|client| client.change(name, ADDER))["outdated"], true);
    assert_eq!(client.shown(), "a: before your last edit, wrong answer on 1");
    let outcome = during(&mut client, &|_| _ = folder.file(name, folder.read(name) + "# more\n"));
    assert_eq!(outcome["verdict"], Value::Null);
    assert_has(&outcome["message"], "changed while it was being judged");
}

#[test]
fn a_file_as_it_was_saved_is_the_text_that_the_editor_shows() {
    let folder = Folder::sum();
    let mut client = Client::start(&folder, json!(null));
    folder.file("a.c", format!("\u{feff}{}", SUM_C.replace('\n', "\r\n")));
    client.open_as("a.c", SUM_C);
    assert_eq!(client.execute("run", "a.c")["verdict"], "AC");
    folder.file("a.c", [&b"/* \xd6\xd0 */\n"[..], SUM_C.as_bytes()].concat());
    client.change("a.c", &format!("/* 中 */\n{SUM_C}"));
    client.heard.clear();
    client.save("a.c");
    assert_eq!(client.shown(), "a.c: accepted on 1 case");
}

#[test]
fn only_a_solution_to_a_problem_runs_unasked_and_only_on_a_save() {
    let folder = Folder::without_cache();
    let others = [
        "tool/main.c",
        "round/B.c",
        "round/A_gen.c",
        "round/template.c",
        "whole/scripts/deploy.c",
        "whole/pack.c",
    ];
    let solutions = [
        "round/A.c",
        "round/A_slow.c",
        "round/A_brute.c",
        "sums/check_sum.c",
        "whole/solutions/accepted/a.c",
    ];
    others.iter().chain(&solutions).for_each(|name| _ = folder.file(name, SUM_C));
    folder.file("tool/Makefile.in", "all:\n").file("round/A1.in", "2 3\n").file("round/A1.ans", "5\n");
    folder
        .file("whole/blockhouse.toml", "")
        .file("whole/cases/1.in", "2 3\n")
        .file("whole/cases/1.ans", "5\n");
    folder.file("sums/1.in", "2 3\n").file("sums/1.ans", "5\n");
    folder.file("round/lib.h", "int one(void);\n").file("round/notes.md", "Notes\n");
    let mut client = Client::start(&folder, json!(null));
    for name in others.into_iter().chain(["round/lib.h", "round/notes.md"]) {
        client.open(name);
        client.save(name);
        assert!(client.lenses(name).is_empty() && client.actions(name, 0).is_empty(), "{name}");
    }
    client.notify(
        "workspace/didChangeConfiguration",
        json!({ "settings": { "blockhouse": { "runOnSave": false } } }),
    );
    for name in solutions {
        client.open(name);
        client.save(name);
        let commands = Vec::from_iter(client.lenses(name).iter().map(|lens| lens["command"].clone()));
        let names = Vec::from_iter(commands.iter().map(|it| it["command"].as_str().unwrap()));
        assert_eq!(names, ["blockhouse.run", "blockhouse.stress", "blockhouse.explain"], "{name}");
        assert_eq!(commands[0]["arguments"], json!([client.uri(name)]));
        assert_eq!(Vec::from_iter(client.actions(name, 2).iter().map(|it| it["command"].clone())), commands);
    }
    assert!(client.heard.is_empty() && !folder.cache.exists(), "{:?}", client.heard);
    assert_has(&client.execute("run", "round/B.c")["message"], "save an input as B_1.in");
}

#[test]
#[cfg(unix)]
fn compile_errors_are_marked_at_their_lines_unless_another_server_does_that() {
    let folder = Folder::sum();
    folder.file("a.c", SUM_C.replace("a + b", "a + c")).script("../bin/clangd", "exit 0");
    let path = crate::system::search_path_from(&folder.path("../bin"));
    let mut client = Client::of(&folder, folder.command("lsp").env("PATH", path), json!(null));
    client.open("a.c");
    assert_has(&client.execute("run", "a.c")["compile_log"], "undeclared");
    let [verdict] = &client.diagnostics("a.c")[..] else { panic!() };
    assert_eq!(verdict["range"]["start"]["line"], 0);
    assert_has(&verdict["message"], "a.c:5:");

    client.notify("workspace/didChangeConfiguration", json!({ "settings": { "compileErrors": true } }));
    client.execute("run", "a.c");
    let [error] = &client.diagnostics("a.c")[..] else { panic!() };
    assert_has(&error["message"], "undeclared");
    // The line has 35 characters in 39 bytes.
    let range = json!({ "start": { "line": 4, "character": 4 }, "end": { "line": 4, "character": 36 } });
    assert_eq!(error["range"], range);
}

#[test]
fn a_crash_is_marked_at_its_line_even_if_it_names_none() {
    let folder = Folder::sum();
    let asserts = SUM_C.replace(
        "<stdio.h>\nint main(void) {",
        "<stdio.h>\n#include <assert.h>\nint main(void) { assert(0);",
    );
    folder.file("a.c", &asserts);
    let mut client = Client::start(&folder, json!(null));
    client.open("a.c");
    assert_eq!(client.save_as("a.c", &asserts), "a.c: run-time error on 1");
    let lines = |all: &[Value]| Vec::from_iter(all.iter().map(|it| it["range"]["start"]["line"].clone()));
    assert_eq!(lines(&client.diagnostics("a.c")), [2, 0]);
    assert_eq!(
        client.save_as("a.c", &SUM_C.replace("a + b", "*(int *)(long)(b - a - 1)")),
        "a.c: run-time error on 1"
    );
    client.wait(|message| message["params"]["diagnostics"][1]["code"] == "sanitizer");
    assert_eq!(lines(&client.diagnostics("a.c")), [0, 4]);
}

#[test]
fn a_repair_is_offered_only_for_the_text_that_it_was_proved_on() {
    let (folder, wrong) = (Folder::sum(), SUM_C.replace("a + b", "a - b").replace('\n', "\r\n"));
    folder.file("a.c", &wrong).file("input.spec", "1..3, 1..3\n").file("reference.c", SUM_C);
    let mut client = Client::start(&folder, json!({ "seconds": 600 }));
    client.open("a.c");
    assert_eq!(client.execute("explain", "a.c")["findings"][0]["kind"], "repair");
    assert_has(&client.shown().into(), "; a repair at line 5");
    let fixes = |client: &mut Client, line| {
        Vec::from_iter(client.actions("a.c", line).into_iter().filter(|action| action["kind"] == "quickfix"))
    };
    assert!(fixes(&mut client, 2).is_empty());
    let [fix] = &fixes(&mut client, 4)[..] else { panic!() };
    assert!(client.diagnostics("a.c").contains(&fix["diagnostics"][0]));
    let range = json!({ "start": { "line": 4, "character": 0 }, "end": { "line": 4, "character": 36 } });
    let edits = json!([{ "range": range, "newText": SUM_C.lines().nth(4) }]);
    let document = json!({ "uri": client.uri("a.c"), "version": 0 });
    assert_eq!(fix["edit"], json!({ "documentChanges": [{ "textDocument": document, "edits": edits }] }));

    client.change("a.c", &wrong.replace("return 1", "return 2"));
    assert!(fixes(&mut client, 4).is_empty() && client.diagnostics("a.c").is_empty());
    assert_eq!(client.save_as("a.c", &wrong), "a.c: wrong answer on 1");
    assert_eq!(fixes(&mut client, 4).len(), 1);
    folder.file("a.c", SUM_C);
    assert!(fixes(&mut client, 4).is_empty());
}

/// Its solution leaves a child, notes both ids, and sleeps.
#[cfg(target_os = "linux")]
fn sleeping() -> Folder {
    let folder = Folder::sum();
    let ids = folder.shared("ids");
    folder.script(
        "solutions/a",
        &format!("setsid sleep 60 &\necho $$ $! > {ids}.part; mv {ids}.part {ids}; sleep 60"),
    );
    folder.file("blockhouse.toml", "limits.time = '50s'\n");
    folder
}

/// Runs it, and gives the request's id and a test of whether its processes have gone.
#[cfg(target_os = "linux")]
fn begin_sleep(folder: &Folder, client: &mut Client) -> (u64, impl Fn() -> bool + use<>) {
    let (file, id) = (folder.shared("ids"), client.begin("run", "solutions/a"));
    eventually(|| std::path::Path::new(&file).exists());
    let ids = folder.read(&file);
    std::fs::remove_file(file).unwrap();
    (id, move || ids.split_whitespace().all(|id| !std::path::Path::new("/proc").join(id).exists()))
}

#[test]
#[cfg(target_os = "linux")]
fn a_job_can_be_stopped_in_each_way_and_then_has_no_verdict() {
    let folder = sleeping();
    let mut client = Client::start(&folder, json!(null));
    let ways: [fn(&mut Client, u64); 4] = [
        |client, id| client.notify("$/cancelRequest", json!({ "id": id })),
        |client, _| {
            let created = client.wait(|message| message["method"] == "window/workDoneProgress/create");
            client.notify("window/workDoneProgress/cancel", created["params"].clone());
        },
        |client, _| {
            let stop = client.actions("solutions/a", 0)[0]["command"].clone();
            client.request("workspace/executeCommand", stop);
        },
        |client, _| _ = client.begin("run", "solutions/a"),
    ];
    for stop in ways {
        client.heard.clear();
        let (id, are_gone) = begin_sleep(&folder, &mut client);
        stop(&mut client, id);
        let outcome = client.response(id)["result"].clone();
        assert_eq!((&outcome["stopped"], &outcome["verdict"]), (&json!(true), &Value::Null), "{outcome}");
        eventually(are_gone);
    }
}

#[test]
#[cfg(target_os = "linux")]
fn nothing_outlives_the_editor() {
    use rustix::process::{Pid, Signal, kill_process};
    let signal = |client: &Client, signal| kill_process(Pid::from_child(&client.server), signal).unwrap();
    for (way, status) in
        [("eof", Some(0)), ("shutdown", Some(0)), ("exit", Some(1)), ("term", Some(130)), ("kill", None)]
    {
        let folder = sleeping();
        let mut client = Client::start(&folder, json!(null));
        let (_, are_gone) = begin_sleep(&folder, &mut client);
        match way {
            "eof" => drop(client.server.stdin.take()),
            "term" => signal(&client, Signal::TERM),
            "kill" => signal(&client, Signal::KILL),
            _ => {
                (way == "shutdown").then(|| client.request("shutdown", Value::Null));
                client.notify("exit", Value::Null);
            }
        }
        // Its input stays open.
        eventually(|| client.server.try_wait().unwrap().is_some());
        assert_eq!(client.hang_up(), status, "{way}");
        eventually(are_gone);
    }
}

#[test]
fn bad_messages_and_a_deleted_file_cost_only_themselves() {
    let (folder, name) = (scripted("echo 5"), "solutions/a");
    let mut client = Client::start(&folder, json!({ "runOnSave": "yes" }));
    assert_has(&client.shown().into(), "runOnSave");
    for body in ["{", "", "[]", "null", r#"{"id": {}}"#, &"[".repeat(100_000)] {
        client.send(body);
        assert_eq!(client.wait(|it| it.get("id") == Some(&Value::Null))["error"]["code"], -32700);
    }
    client.write(
        b"hello\n\xff\xfe\r\n\r\nContent-Length: x\r\n\r\n{}Content-Length: 99999999999999999\r\n\r\n{}",
    );
    client.write("Content-Length: 1\r\n\r\n{\"too\": \"long\"}");
    let methods = [
        "textDocument/codeLens",
        "textDocument/codeAction",
        "workspace/executeCommand",
        "blockhouse/problem",
    ];
    for params in
        [json!(null), json!(7), json!({ "textDocument": [], "command": "blockhouse.run", "uri": "a:b" })]
    {
        methods
            .iter()
            .chain(&["blockhouse/listen", "nonsense"])
            .for_each(|it| _ = client.refusal(it, params.clone()));
        for method in [
            "textDocument/didOpen",
            "textDocument/didSave",
            "$/cancelRequest",
            "workspace/didChangeConfiguration",
        ] {
            client.notify(method, params.clone());
        }
    }
    client.open(name);
    assert_eq!(client.execute("run", name)["verdict"], "AC");
    std::fs::remove_file(folder.path(name)).unwrap();
    assert_has(&client.execute("run", name)["message"], "there is no");
    std::fs::remove_dir_all(&folder.root).unwrap();
    client.save(name);
    assert_has(&client.execute("explain", name)["message"], "cannot open the problem folder");
    assert_eq!(client.hang_up(), Some(0));
}

#[test]
#[cfg(windows)]
fn a_drive_is_read_as_vs_code_writes_it_and_marks_go_to_that_uri() {
    let folder = Folder::sum();
    let text = "print(1 // 0)\n";
    let path = folder.file("a.py", text).path("a.py").display().to_string();
    let uri = format!("file:///{}%3A{}", path[..1].to_lowercase(), &path[2..]);
    let mut client = Client::start(&folder, json!(null));
    let document = json!({ "uri": uri, "languageId": "", "version": 0, "text": text });
    client.notify("textDocument/didOpen", json!({ "textDocument": document }));
    client.execute("run", "a.py");
    let marked = client.wait(|message| message["params"]["diagnostics"][0].is_object());
    assert_eq!(marked["params"]["uri"], uri);
}
