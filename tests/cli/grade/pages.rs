//! The pages, as text and in headless Chromium.

use super::exercises::{hand_in, lab};
use super::{GRADE, RIGHT, SUBTRACTS, problem, zip};
use crate::folder::Folder;
use crate::system::allowed;

const MARKUP: &str = "<img src=x onerror=document.title=1>";

/// A class with two students whose names, file names, output and stderr look like HTML.
fn class_with_markup(students: usize) -> Folder {
    let folder = problem("");
    // Copies are judged once, so a large class costs little.
    for number in 1..=students {
        folder.file(&format!("class/s{number}.sh"), if number % 3 == 0 { SUBTRACTS } else { RIGHT });
    }
    let program = format!("echo '</pre>{MARKUP}'; echo '</script>{MARKUP}' >&2");
    folder.file(&allowed(&format!("class/{MARKUP}.sh")), &program);
    folder.file(&allowed("class/=Zoë \"#1\".zip"), zip(&[(&format!("{MARKUP}.sh"), &program)]));
    folder.run(GRADE).exits(0);
    folder
}

fn pages(folder: &Folder) -> Vec<String> {
    let feedback = std::fs::read_dir(folder.path("out/feedback")).unwrap();
    let names = feedback.map(|entry| format!("feedback/{}", entry.unwrap().file_name().display()));
    names.chain(["index.html".into()]).collect()
}

#[test]
fn markup_and_formulas_stay_text_and_nothing_is_fetched() {
    let folder = class_with_markup(3);
    for page in pages(&folder) {
        let html = folder.read(&format!("out/{page}"));
        assert!(!html.contains("<img") && !html.contains("://") && !html.contains("<link"), "{html}");
    }
    let table = folder.read("out/grades.csv");
    let mut rows = csv::Reader::from_reader(table.as_bytes()).into_records();
    assert!(rows.any(|row| row.unwrap()[0].starts_with("'=Zoë")), "{table}");
}

#[test]
fn the_class_table_has_a_column_for_each_exercise_and_starts_with_who_has_no_grade() {
    let folder = lab("[languages.odd]\nextensions = [\"odd\"]\nrun = \"no-such-tool {source}\"\n");
    hand_in(&folder, "al/", ["ex1.sh", "ex2.sh", ""]);
    hand_in(&folder, "zed/", ["ex1.sh", "ex2.sh", "ex3.odd"]);
    folder.file("class/al/ex3.sh", RIGHT).run(GRADE).exits(2);
    let page = folder.read("out/index.html");
    let texts = |start: &str, end: &str| -> Vec<String> {
        let cells = page.split(start).skip(1).map(|rest| rest.split_once(end).unwrap().0);
        cells.map(|cell| cell.rsplit('>').next().unwrap().into()).collect()
    };
    assert_eq!(texts("<th class=\"number exercise\">", "</button>"), ["ex1", "ex2", "ex3"]);
    assert_eq!(texts("<td class=\"number exercise\">", "</a>"), ["1", "3", "–", "1", "3", "0"]);
    assert_eq!(texts("<code title=\"The input\"", "</code>"), ["6 2"]);
}

/// What the function body `probe` returns in a copy of `page`, which has `$`, `$$` and `shown` to hand.
#[cfg(unix)]
fn in_chromium(folder: &Folder, page: &str, flags: &str, probe: &str) -> String {
    let script = format!(
        "<script>const $ = (s) => document.querySelector(s), $$ = (s) => [...document.querySelectorAll(s)];
         const shown = () => $$('tbody tr').filter((row) => row.offsetParent).map((row) => row.cells[0].innerText);
         let result; try {{ result = (() => {{ {probe} }})(); }} catch (error) {{ result = error; }}
         document.documentElement.textContent = result;</script>"
    );
    // Feedback pages forbid scripts, and so also the probe.
    let html = folder.read(&format!("out/{page}")).replace("default-src 'none';", "");
    folder.file("out/probe.html", html + &script);
    let root = if rustix::process::geteuid().is_root() { "--no-sandbox" } else { "" };
    let arguments = format!(
        "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking \
         --disable-component-update --disable-sync --user-data-dir=browser {root} {flags} --dump-dom file://{}",
        folder.path("out/probe.html").display()
    );
    let dom = crate::folder::Printed::of(&mut folder.command_of("chromium", &arguments)).exits(0).stdout;
    let text = dom.split_once("<html lang=\"en\">").and_then(|(_, rest)| rest.rsplit_once("</html>"));
    text.unwrap_or_else(|| panic!("{dom}")).0.replace("&lt;", "<").replace("&gt;", ">")
}

#[test]
#[ignore = "needs Chromium"]
#[cfg(unix)]
fn the_overview_sorts_filters_and_groups_two_thousand_students() {
    let folder = class_with_markup(1998);
    let probe = "
        const seen = [shown().length, $$('img').length, $$('#mistakes summary b').map((b) => b.innerText)];
        seen.push($$('.plot .bar').map((bar) => bar.innerText), $('#cases summary').innerText.split(/\\s+/));
        $$('th')[1].click(); seen.push(shown()[0]);
        $$('th')[1].click(); seen.push(shown()[0]);
        $('#mistakes [data-show]').click(); seen.push(shown().length);
        $('#clear').click(); $('#search').value = 'zoe'; $('#search').dispatchEvent(new Event('input'));
        seen.push(shown(), getComputedStyle(document.body).backgroundColor);
        return seen.join(' | ');";
    assert_eq!(
        in_chromium(&folder, "index.html", "", probe),
        format!(
            "2000 | 0 | 666 students,2 students | 2,666,,1332 | large,770001,110002,668 | {MARKUP} | s1 | 666 | =Zoë \"#1\" | rgb(246, 247, 249)"
        )
    );
}

#[test]
#[ignore = "needs Chromium"]
#[cfg(unix)]
fn links_lead_to_feedback_that_shows_markup_as_text_also_in_the_dark() {
    let folder = class_with_markup(0);
    let link = in_chromium(
        &folder,
        "index.html",
        "",
        "return decodeURIComponent($$('tbody a')[1].getAttribute('href'));",
    );
    let probe = "return [$('h1').innerText, $$('img').length, $$('pre')[2].innerText, \
                 getComputedStyle(document.body).backgroundColor].join(' | ');";
    assert_eq!(
        in_chromium(&folder, &link, "--blink-settings=preferredColorScheme=0", probe),
        format!("=Zoë \"#1\" | 0 | </pre>{MARKUP} | rgb(17, 20, 25)")
    );
}
