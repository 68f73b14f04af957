//! Which part of a page each paragraph, table and sample goes to.

use super::*;
use crate::infer::statement::TextBlock;

fn texts(blocks: &[TextBlock]) -> String {
    blocks.iter().map(TextBlock::text).collect::<Vec<_>>().join(" | ")
}

fn closed_by(closing: &str) -> Statement {
    Statement::read(&format!(
        "## 题目描述\n\n数一数。\n\n## 输入格式\n\n一个数。\n\n## 输出格式\n\n一个数。\n\n## 样例 #1\n\n\
         ### 样例输入 #1\n```\n1\n```\n\n### 样例输出 #1\n```\n2\n```\n\n## 提示\n\n{closing}"
    ))
}

#[test]
fn a_closing_section_is_split_by_its_labels() {
    for (closing, constraints, notes, remarks) in [
        (
            "先读题。\n#### 样例 1 解释\n甲。\n\n**【数据范围】**\n\n乙。\n丙。",
            "乙。 | 丙。",
            "甲。",
            "先读题。",
        ),
        ("|子任务|$n=$|\n|-|-|\n|1|$5$|\n此外保证各数互不相同。", "$n=5$", "", "此外保证各数互不相同。"),
        ("样例说明：甲。\n\n数据规模与约定：乙。", "乙。", "甲。", ""),
        ("【样例解释】\n\n甲。\n\n1<=n*m<=2*10^5", "", "甲。", "1<=n*m<=2*10^5"),
        ("### 数据范围\n![](a.png)\n\n**有多组数据。**~~才怪~~甲。", "\u{fffc} | 有多组数据。甲。", "", ""),
        ("### 数据范围\n保证 $n \\le 9$。\n---\n> 乙。", "保证 $n \\le 9$。 | 乙。", "", ""),
    ] {
        let parts = closed_by(closing).sections;
        let found = [&parts.constraints, &parts.notes, &parts.remarks].map(|part| texts(part));
        assert_eq!(found, [constraints, notes, remarks], "{closing}");
    }
}

#[test]
fn the_widest_row_of_a_table_holds() {
    for (rows, expected) in [
        (r"子任务|$n \le$|分值 / 1|$10$|40 / 2|$10^5$|60", "$n≤10^5$"),
        (r"测试点|$n$|$k$ / 1|$=9$|$=2$ / 2|$=5$|$=2$", "$n≤9$ | $k=2$"),
        (r"测试点|$n$|$m$ / 1|$\le 50$|$\le 7$ / 2|同上|$\le 90$", "$n≤50$ | $m≤90$"),
        (r"子任务|数据范围 / 1|$1 \le n \le 900$ / 2|$1 \le n \le 9$", "$1≤n≤900$"),
        (r"子任务|$n \le$|特殊性质 / 1|$99$|无 / 2|$99$|A / 3|$99$|$k=0$", "$n≤99$"),
        (r"子任务|$n \le$|特殊性质 / 1|$9$|无 / 2|$99$|图是一条链", "$n≤99$ | 图是一条链"),
        (r"子任务|数据组数 / 1|$\le 5$ / 2|$\le 8$", "数据组数 $≤8$"),
        (r"测试点|$n=$|测试点|$n=$ / 1|$2$|3|$8$ / 2|$4$|4|$16$", "$n≤16$"),
        (r"$x$|$f(x)$ / 1|$5$ / 2|$8$", ""),
    ] {
        let mut rows: Vec<String> = rows.split(" / ").map(|row| format!("|{row}|\n")).collect();
        rows.insert(1, format!("{}|\n", "|-".repeat(rows[0].matches('|').count() - 1)));
        assert_eq!(texts(&closed_by(&rows.concat()).sections.constraints), expected, "{rows:?}");
    }
}

#[test]
fn a_table_is_read_in_every_markup() {
    for text in [
        "<h2>Constraints</h2><table><tr><th>Subtask<th>$n$<tr><td>1<td>$\\le 5$<tr><td>2<td>$\\le 50$</table>",
        "\\section*{Constraints}\\begin{tabular}{|c|c|}\\hline Group & $n$ \\\\ 1 & $\\le 5$ \\\\ 2 & $\\le 50$ \\\\ \\end{tabular}",
        "## Constraints\n$$\n\\begin{array}{c|c}\\hline\n\\textbf{Subtask} & \\bm{n\\le} \\cr\\hline\n1 & 5 \\cr\n2 & 50\n\\end{array}\n$$",
    ] {
        assert_eq!(texts(&Statement::read(text).sections.constraints), "$n≤50$", "{text}");
    }
}

#[test]
fn old_html_keeps_a_mark_for_a_picture_and_drops_what_it_repeats() {
    let span = |inner: &str| format!(r#"<span class="tex-span">{inner}</span>"#);
    let input = format!(
        r#"<p>Read <span class="tex-font-style-tt">{}</span> ({}{}, <img class="tex-formula" src="a.png">).</p>"#,
        span("<i>a</i><sub><i>p</i><sub>1</sub></sub>"),
        span("1 ≤ "),
        span("<i>k</i>")
    );
    let parts =
        Statement::read(&format!("## Description\n\n<p>Add.</p>{input}\n\n## Input\n\n{input}\n")).sections;
    assert_eq!([texts(&parts.story), texts(&parts.input)], ["Add.", "Read $a_{p_{1}}$ ($1 ≤ k$, \u{fffc})."]);
}

#[test]
fn a_page_with_no_english_is_read_in_japanese() {
    let japanese = r#"<span class="lang-ja"><h3>入力</h3><p>甲</p><h3>入力例 1</h3><pre>5</pre></span>"#;
    for rest in ["", r#"<span class="lang-en"></span><style>.lang-en {}</style>"#] {
        let statement = Statement::read(&format!("<html>{japanese}{rest}"));
        assert_eq!((texts(&statement.sections.input), &*statement.samples[0].input), ("甲".into(), "5\n"));
    }
}

#[test]
fn pasted_headings_may_share_a_line_with_their_text() {
    let parts =
        Statement::read("描述\n数星星。\n题意：再数。\n【输入格式】两个数。\n都很小。\n输出：一个数。")
            .sections;
    assert_eq!([texts(&parts.input), texts(&parts.output)], ["两个数。 | 都很小。", "一个数。"]);
    let parts = Statement::read("题面：\n翻译：\n数星星。\n输入：\n两个数。\n输出：\n一个数。").sections;
    assert_eq!([texts(&parts.story), texts(&parts.constraints)], ["数星星。", ""]);
}

#[test]
fn an_ellipsis_in_a_sample_is_three_dots_only_where_its_rows_show_it() {
    for (pasted, input) in [("#..#\n….\n…", "#..#\n....\n...\n"), ("1 2 … 9\nwait…", "1 2 … 9\nwait…\n")]
    {
        assert_eq!(Statement::read(&format!("输入样例\n{pasted}\n输出样例\n1")).samples[0].input, input);
    }
}

#[test]
fn a_statement_that_lost_its_line_breaks_says_so() {
    let text = format!("题目描述{}输入格式一个整数n样例输入4输出2", "小明想知道有多少种走法。".repeat(10));
    assert_eq!(derive(&text).err(), Some(Obstacle::NoLineBreaks));
}

#[test]
fn a_sample_that_only_points_to_a_file_is_none() {
    for (text, count) in [("见附件中的 sum/sum3.in", 0), ("See sum3.in.", 0), ("open sum3.in", 1)] {
        assert_eq!(Statement::read(&format!("```input1\n{text}\n```\n")).samples.len(), count, "{text}");
    }
}
