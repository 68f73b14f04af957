//! Getting a statement: `statement`, and the bookmarklet of `listen`.

use std::io::{Read, Write};
use std::net::TcpStream;

use serde_json::json;

use crate::contest::{Running, next, post};
use crate::folder::{Folder, Printed};

pub const TEXT: &str = "Time limit: 3 seconds\nMemory limit: 64 megabytes\nAdd them.\n\nInput\n\
    The only line contains two integers a and b (1 <= a, b <= 100). It is guaranteed that their sum is lucky.\n\n\
    Output\nPrint the sum.\n\nSample Input 1\n2 3\nSample Output 1\n5\n";

pub fn paste(folder: &Folder, arguments: &str, text: impl AsRef<[u8]>) -> Printed {
    let pasted = std::fs::File::open(folder.file("../pasted", text).path("../pasted")).unwrap();
    Printed::of(folder.command(&format!("statement {arguments}")).stdin(pasted))
}

fn page(bound: &str) -> String {
    format!(
        "<meta charset='utf-8'><h3>Input</h3><p>The only line contains two integers <var>a</var> and <var>b</var> \
         ({bound}).</p><h3>Sample Input 1</h3><pre>2 3</pre><h3>Sample Output 1</h3><pre>5</pre>"
    )
}

#[test]
fn a_pasted_statement_is_found_in_every_layout() {
    let table: [(&[&str], _, _, _); 8] = [
        (&["a.c"], "", "statement.md", "a.c"),
        (&["A.c", "B.c"], "B", "B.md", "B"),
        (&["A.c", "A1.in", "B.c", "B1.in"], "b", "B.md", "B"),
        (&["A.c", "A/blockhouse.toml"], "A.c", "A/statement.md", "A"),
        (&["A.c", "A/blockhouse.toml"], "A", "A/statement.md", "A"),
        (&["a/main.c", "a/1.in", "b/main.c", "b/1.in"], "b/main.c", "b/statement.md", "b"),
        (&["solutions/x.c"], "solutions/x.c", "statement.md", ""),
        (&["A.c", "A1.in"], "C", "C.md", "C"),
    ];
    for (files, stem, path, problem) in table {
        let folder = Folder::new();
        files.iter().for_each(|name| _ = folder.file(name, if name.ends_with(".in") { "2 3\n" } else { "" }));
        assert_eq!(paste(&folder, &format!("{stem} --json"), TEXT).exits(0).json()["path"], path);
        if stem == "C" {
            folder.file("C.c", "");
        }
        let found = folder.run(&format!("cases infer {problem} --json")).exits(0).json();
        assert_eq!(found["statement"]["path"], path);
    }
}

#[test]
fn statement_shows_what_it_read_and_replaces_nothing() {
    let folder = Folder::new();
    let utf16: Vec<u8> =
        format!("\u{feff}{}", TEXT.replace('\n', "\r\n")).encode_utf16().flat_map(u16::to_le_bytes).collect();
    paste(&folder, "", utf16)
        .exits(0)
        .says("wrote statement.md: 1 sample, 3 s, 64 MiB")
        .says("a: 1..100")
        .says("# unread: It is guaranteed that their sum is lucky");
    paste(&folder, "", TEXT).exits(0).says("statement.md is there already: 1 sample");
    paste(&folder, "", page("1 ≤ a, b ≤ 5")).exits(2).says("statement.md is there already, so nothing");
    assert_eq!((folder.read("statement.md").as_str(), folder.root.read_dir().unwrap().count()), (TEXT, 1));
}

#[test]
fn what_is_not_this_problems_statement_is_not_saved() {
    let folder = Folder::new();
    folder.file("A.c", "").file("A/cases/sample-1.in", "7 7\n").file("B.c", "").file("B1.in", "1\n");
    folder.file("A/cases/sample-1.ans", "14\n").file("B/blockhouse.toml", "check.interactive = true");
    let table = [
        ("A", "\n", "is empty"),
        ("A", "%PDF-1.7", "is not text"),
        ("A", "int main() {}", "has no samples, limits or input format"),
        ("A", TEXT, "another problem's statement: A/cases/sample-1.in"),
        (
            "A",
            "This is an interactive problem.\n",
            "it is interactive, and this problem has A/cases/sample-1.in",
        ),
        ("B", TEXT, "it is not interactive, and blockhouse.toml says"),
        ("A", "Time limit: 3 seconds\nAdd them.\n", "seems cut short"),
        ("", TEXT, "several problems here"),
        ("../C", TEXT, "there is no ../C"),
    ];
    for (stem, text, error) in table {
        paste(&folder, stem, text).exits(2).says(error);
    }
    assert_eq!(folder.root.read_dir().unwrap().count(), 5);
    let no_samples = TEXT.split("Sample").next().unwrap();
    paste(&folder, "A", no_samples).exits(0).says("may be cut short").says("no samples of its own");
}

#[test]
fn a_statement_that_lacks_the_fetched_samples_judges_nothing() {
    let folder = Folder::new();
    folder.script("right", "echo 14").file("statement.md", TEXT);
    folder.file("cases/sample-1.in", "7 7\n").file("cases/sample-1.ans", "14\n");
    folder.run("run right").exits(0).says("skipped statement.md, which seems").never_says("64 MiB");
    paste(&folder, "", page("1 ≤ a, b ≤ 9").replace("2 3", "7 7"))
        .exits(2)
        .says("statement.md is there already");
    folder.run("run right --statement statement.md").exits(1);
}

#[test]
fn advice_in_a_contest_names_the_problem_and_no_library() {
    let folder = Folder::new();
    folder
        .file("A.c", "int main() {}")
        .file("A1.in", "1\n")
        .file("B.c", "")
        .file("B1.in", "1\n")
        .file("modint.rs", "");
    folder.file("A.md", "Input\nWhatever you like.\n\nOutput\nThe same.\n");
    folder.run("cases infer A").says("`blockhouse cases infer A --save`");
    folder.run("cases infer A --save").exits(0).says("correct the saved spec").never_says("--save");
    folder.run("new brute F").exits(2).says("the problems here are A and B");
}

#[test]
fn a_formula_is_read_however_it_was_drawn() {
    let mathml = "<mn>1</mn><mo>≤</mo><mi>a</mi><mo>,</mo><mi>b</mi><mo>&le;</mo><mn>2</mn><mo>⋅</mo>\
                  <msup><mn>10</mn><mrow><mn>5</mn></mrow></msup>";
    let tex = r"1 \le a, b \le 2 \cdot 10^5";
    let second =
        format!("<span class=MathJax><nobr>1≤a,b≤2⋅105</nobr><span><math>{mathml}</math></span></span>");
    let forms = [
        format!("{second}<script type='math/tex'>{tex}</script>"),
        second,
        format!(
            "<mjx-container class=MathJax><mjx-math><mjx-c></mjx-c></mjx-math>\
             <mjx-assistive-mml><math>{mathml}</math></mjx-assistive-mml></mjx-container>"
        ),
        format!("<mjx-container class=MathJax><mjx-math data-latex='{tex}'>105</mjx-math></mjx-container>"),
        format!(
            "<span class=katex><math><semantics><mrow>{mathml}</mrow><annotation>{tex}</annotation></semantics>\
             </math><span class=katex-html>1≤a,b≤2⋅105</span></span>"
        ),
    ];
    for form in forms {
        paste(&Folder::new(), "", page(&form))
            .exits(0)
            .says("statement.html")
            .says("b: 1..2e5")
            .never_says("unread");
    }
}

/// The status and the whole reply.
fn request(port: u16, line: &str, headers: &str, body: &str) -> (u16, String) {
    let (mut stream, mut reply) = (TcpStream::connect(("127.0.0.1", port)).unwrap(), String::new());
    write!(stream, "{line} HTTP/1.1\r\n{headers}\r\nContent-Length: {}\r\n\r\n{body}", body.len()).unwrap();
    stream.read_to_string(&mut reply).unwrap();
    (reply[9..12].parse().unwrap(), reply)
}

/// With its port, and the path in its bookmarklet.
fn listen(folder: &Folder) -> (Running, u16, String) {
    let listener = Running::start(folder, "listen --json --port 0");
    let bookmarklet = [(); 3].map(|()| next(&listener.stderr))[2].clone();
    let address = bookmarklet.split("http://127.0.0.1:").nth(1).unwrap().split('\'').next().unwrap();
    let (port, path) = address.split_at(address.find('/').unwrap());
    (listener, port.parse().unwrap(), path.into())
}

#[test]
fn listen_files_a_page_with_its_problem_and_only_with_the_secret() {
    let folder = Folder::new();
    let (_, _, earlier) = listen(&folder);
    let (listener, port, path) = listen(&folder);
    assert_eq!(path, earlier);
    assert_ne!(path, listen(&Folder::new()).2);
    let problem = |name: &str| {
        let tests = json!([{"input": "2 3\n", "output": "5\n"}]);
        json!({"name": name, "url": format!("https://judge.example/{name}"), "tests": tests})
    };
    let body = |name: &str, most: u8| {
        let html = page(&format!("<var>1 ≤ a, b ≤ {most}</var>"));
        json!({"url": format!("https://judge.example/{name}?lang=en"), "html": html}).to_string()
    };
    let (send, judge) = (format!("POST {path}"), "Origin: https://judge.example");
    assert_eq!(post(port, "", &problem("easy")), "200");
    assert_eq!(listener.json()["folder"], "easy");
    let refused = [
        ("POST /statement/", judge, false),
        (&send[..send.len() - 1], judge, false),
        ("OPTIONS /statement/0", judge, false),
        ("GET /statement/0", judge, false),
        ("POST /", "Origin: https://judge.example\r\nContent-Type: application/json", false),
        (&send, "Host: judge.example\r\nOrigin: https://judge.example", false),
        (&send, "Origin: https://judge.exam", true),
        (&send, "Origin: null", true),
    ];
    for (line, headers, is_readable) in refused {
        let (status, reply) = request(port, line, headers, &body("easy", 9));
        assert_eq!((status, reply.contains("Access-Control")), (403, is_readable), "{line} {headers}");
    }
    assert!(request(port, &format!("OPTIONS {path}"), judge, "").1.contains("Allow-Private-Network: true"));
    assert!(request(port, &send, judge, &body("hard", 99)).1.ends_with("with Competitive Companion"));
    assert_eq!(folder.root.read_dir().unwrap().count(), 1);
    assert!(request(port, &send, judge, &body("easy", 10)).1.ends_with("is saved"));
    assert_eq!(listener.json()["path"], "easy/statement.html");
    assert!(request(port, &send, judge, &body("easy", 11)).1.contains("not saved"));
    assert_eq!(post(port, "", &problem("hard")), "200");
    assert_eq!([&listener.json()["folder"], &listener.json()["path"]], ["hard", "hard/statement.html"]);
    folder.run("-C easy cases infer").says("a: 1..10,");
    folder.run("-C hard cases infer").says("a: 1..99,");
}
