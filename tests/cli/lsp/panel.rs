//! What `lsp` adds to the protocol for an editor's panel.

use std::io::{Read, Write};
use std::net::TcpStream;

use serde_json::{Value, json};

use super::client::Client;
use super::{ADDER, SUM_C, assert_has, scripted};
use crate::folder::Folder;

fn start(folder: &Folder) -> Client<'_> {
    Client::start(folder, json!({ "panel": true }))
}

fn events(client: &Client, kind: &str) -> Vec<Value> {
    let all =
        client.heard.iter().filter(|it| it["method"] == "blockhouse/job" && it["params"]["kind"] == kind);
    all.map(|it| it["params"].clone()).collect()
}

#[test]
fn each_case_is_told_with_bounded_texts_and_its_diff() {
    let folder = scripted("read a b; echo why >&2; [ $a = 2 ] && echo 6 || head -c 90000000 /dev/zero");
    folder
        .file("2.in", "1 1\n")
        .file("2.ans", "2\n")
        .file("blockhouse.toml", "[limits]\noutput = '1GiB'\ntime = '60s'\n");
    let mut client = start(&folder);
    let outcome = client.execute("run", "solutions/a");
    let mut results = Vec::from_iter(events(&client, "case").iter().map(|it| it["result"].clone()));
    results.sort_by_key(|result| result["name"].to_string());
    let [small, large] = &results[..] else { panic!("{results:?}") };
    assert_eq!((&small["verdict"], &small["stderr"]["text"]), (&json!("WA"), &json!("why\n")));
    let rows = json!([{ "answer": { "line": 1, "text": "5" } }, { "output": { "line": 1, "text": "6" } }]);
    assert_eq!(small["diff"], rows);
    assert_eq!((&large["output"]["bytes"], &large["output"]["cut"]), (&json!(90_000_000), &json!(true)));
    assert!(client.heard.iter().all(|message| message.to_string().len() < 200_000));
    assert_eq!(
        (events(&client, "begin")[0]["command"].as_str(), &events(&client, "end")[0]["outcome"]),
        (Some("run"), &outcome)
    );
    assert!(client.heard.iter().all(|message| message["method"] != "window/showMessage"));
}

#[test]
fn cases_are_added_changed_and_deleted_as_ordinary_files() {
    let folder = Folder::new();
    folder.file("A.c", SUM_C);
    let mut client = start(&folder);
    let [a, b] = ["A.c", "B.c"].map(|name| client.uri(name));
    let cases = |client: &mut Client, uri| {
        client.request("blockhouse/problem", json!({ "uri": uri }))["cases"].clone()
    };
    assert_eq!(cases(&mut client, &a), json!([]));
    let name =
        client.request("blockhouse/saveCase", json!({ "uri": a, "input": "2 3", "answer": null }))["name"]
            .clone();
    assert_eq!(
        (cases(&mut client, &a)[0]["name"].clone(), folder.read("A_1.in")),
        (name.clone(), "2 3\n".into())
    );
    client.request("blockhouse/saveCase", json!({ "uri": a, "name": name, "input": "2 4", "answer": "6" }));
    assert_eq!(cases(&mut client, &a)[0]["answer"], json!({ "text": "6\n", "bytes": 2, "cut": false }));

    folder.file("B.c", SUM_C);
    assert_eq!(cases(&mut client, &b), json!([]));
    client.request("blockhouse/saveCase", json!({ "uri": b, "input": "1 1", "answer": "3" }));
    folder.run("run --json").gives("A.c", "AC").gives("B.c", "WA");

    for (name, role) in
        [("A_brute.c", json!("reference")), ("A_check.c", json!("tool")), ("A.c", Value::Null)]
    {
        folder.file(name, SUM_C);
        assert_eq!(client.request("blockhouse/problem", json!({ "uri": client.uri(name) }))["role"], role);
    }

    let long = "1 ".repeat(10_000);
    folder.file("A_2.in", &long).file("A_2.ans", "2\n");
    let cut = cases(&mut client, &a)[1].clone();
    assert_has(&cut["read_only"], "too large");
    let change = json!({ "uri": a, "name": cut["name"], "input": cut["input"]["text"], "answer": "3" });
    assert!(client.refusal("blockhouse/saveCase", change).ends_with("\nedit A_2.in itself"));
    assert_eq!(folder.read("A_2.in"), long);
    client.refusal("blockhouse/deleteCase", json!({ "uri": a, "name": "../A.c" }));
    client.request("blockhouse/deleteCase", json!({ "uri": a, "name": name }));
    assert!(!folder.path("A_1.in").exists() && !folder.path("A_1.ans").exists());
}

#[test]
fn a_search_tells_its_progress_and_its_counterexample_can_be_kept() {
    let (folder, name) = (scripted("echo 5"), "solutions/a");
    folder.script("solutions/reference", ADDER).file("input.spec", "1..3, 1..3\n");
    let mut client = start(&folder);
    let source = json!({ "uri": client.uri(name) });
    assert!(client.refusal("blockhouse/keep", source.clone()).contains("no counterexample"));
    let found = client.execute("stress", name)["counterexample"].clone();
    assert_eq!(
        ["input", "answer", "output"].map(|it| found[it]["text"].as_str().unwrap()),
        ["1 1\n", "2\n", "5\n"]
    );
    assert!(!events(&client, "progress").is_empty());
    assert_eq!(client.execute("run", name)["verdict"], "AC");
    let kept = client.request("blockhouse/keep", source)["name"].clone();
    let params = json!({ "command": "blockhouse.run", "arguments": [client.uri(name), { "cases": [kept] }] });
    client.heard.clear();
    assert_eq!(client.request("workspace/executeCommand", params)["verdict"], "WA");
    assert_eq!(Vec::from_iter(events(&client, "case").iter().map(|it| &it["result"]["name"])), [&kept]);
}

#[test]
fn a_search_claims_and_doubts_what_it_does_in_a_terminal() {
    let folder = scripted("read a b; [ -n \"$b\" ] && echo $((a + b))");
    let statement = "Input\n\nThe only line contains two integers a and b (1 <= a, b <= 3).\n\nOutput\n\nPrint their sum.\n\n\
        Sample Input 1\n\n2 3\n\nSample Output 1\n\n5\n";
    folder.file("statement.md", statement).script("solutions/reference", ADDER);
    let mut client = start(&folder);
    let outcome = client.execute("stress", "solutions/a");
    assert_eq!(outcome["verdict"], "UNKNOWN", "{outcome}");
    assert!(outcome["report"].as_str().unwrap().starts_with('?'), "{outcome}");

    std::fs::remove_file(folder.path("solutions/reference")).unwrap();
    folder.file("short.in", "3\n").file("open.in", "1 2\n");
    let found = client.execute("stress", "solutions/a")["counterexample"].clone();
    assert_eq!(found["failed_case"], "short", "{found}");
    assert!(found["doubts"][0].as_str().unwrap().starts_with("suspect the case: short.in"), "{found}");
    client.execute("run", "solutions/a");
    let results = events(&client, "case");
    let unanswered = results.iter().map(|it| &it["result"]).filter(|it| it["unanswered"] == true);
    assert_eq!(Vec::from_iter(unanswered.map(|it| &it["name"])), ["open"]);
}

#[test]
fn a_problem_arrives_with_a_source_and_takes_a_statement() {
    let folder = Folder::new();
    let mut client = start(&folder);
    let listen = json!({ "folder": client.uri(""), "language": "c", "port": 0 });
    let port = client.request("blockhouse/listen", listen)["port"].as_u64().unwrap() as u16;
    let body = json!({ "name": "A. Sum", "tests": [{ "input": "2 3\n", "output": "5\n" }] }).to_string();
    let mut stream = TcpStream::connect(("127.0.0.1", port)).unwrap();
    let headers =
        format!("Host: localhost\r\nContent-Type: application/json\r\nContent-Length: {}", body.len());
    write!(stream, "POST / HTTP/1.1\r\n{headers}\r\n\r\n{body}").unwrap();
    stream.read_to_end(&mut Vec::new()).unwrap();
    let received = client.wait(|message| message["method"] == "blockhouse/received")["params"].clone();
    assert_eq!(received, json!({ "name": "A. Sum", "source": client.uri("A.c") }));

    let text = "## Input\n\nThe only line contains two integers $a$ and $b$ ($1 \\le a, b \\le 9$).\n\n\
                ## Sample Input\n\n```\n2 3\n```\n\n## Sample Output\n\n```\n5\n```\n";
    let saved = client.request("blockhouse/statement", json!({ "uri": client.uri("A.c"), "text": text }));
    assert_has(&saved["report"], "1..9");
    assert_eq!(folder.read("A/statement.md"), text);
    assert_eq!(client.hang_up(), Some(0));
}

#[test]
fn in_a_handout_check_gives_the_points_of_the_saved_work() {
    let folder = Folder::new();
    folder.file("lab/blockhouse.toml", "").file("lab/cases/1.in", "2 3\n").file("lab/cases/1.ans", "5\n");
    folder.run("-C lab handout ../mine").exits(0);
    folder.file("mine/sum.c", SUM_C).file("mine/part.h", "");
    let mut client = start(&folder);
    assert_eq!(
        client.request("blockhouse/problem", json!({ "uri": client.uri("mine/sum.c") }))["handout"],
        true
    );
    assert_eq!(client.lenses("mine/sum.c")[3]["command"]["command"], "blockhouse.check");
    let outcome = client.execute("check", "mine/sum.c");
    assert_eq!(outcome["verdict"], "AC", "{outcome}");
    assert_has(&outcome["message"], "1 of 1 point");
    client.open_as("mine/part.h", "int unsaved;\n");
    assert_has(&client.execute("check", "mine/sum.c")["message"], "part.h is not saved");
}
