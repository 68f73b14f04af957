//! How a statement says that outputs are judged, and which answer belongs to which sample.

use crate::infer::statement::{Precision, Sample, Statement};

/// What is read of `text` under `heading`, in a few words.
fn read(heading: &str, text: &str) -> String {
    let terms = Statement::read(&format!("## {heading}\n\n{text}")).terms;
    let kinds = |it: Precision| match (it.is_absolute, it.is_relative) {
        (true, false) => format!("{:e} absolute", it.error),
        (false, true) => format!("{:e} relative", it.error),
        _ => format!("{:e}", it.error),
    };
    let flags = [(terms.any_case, "case"), (terms.any_answer, "any"), (terms.interactive, "interactive")];
    let flags = flags.into_iter().filter(|(holds, _)| *holds).map(|(_, word)| word.to_owned());
    let files = terms.input_file.into_iter().chain(terms.output_file);
    terms.precision.map(kinds).into_iter().chain(flags).chain(files).collect::<Vec<_>>().join(" ")
}

#[test]
fn terms_are_told_from_other_uses_of_their_words() {
    let table = [
        ("Output", "If there are several answers, print any of them.", "any"),
        ("Output", "Any such sequence will be accepted.", "any"),
        ("Output", "Print the edges in any order.", "any"),
        ("Output", "Output any colouring with three colours.", "any"),
        ("Output", "If many towns tie, print the number of any of them.", "any"),
        ("Problem", "Help Ann find any route home.", "any"),
        ("Problem", "You do not have to minimize the number of swaps.", "any"),
        ("Note", "`3 1` would also be accepted.", "any"),
        ("Output", "Print the longest distance between any two cities.", ""),
        ("Problem", "Use few boxes; you do not have to minimize the number of lids.", ""),
        ("Output", "Each letter can be in any case.", "case"),
        ("Output", "Print the index of any odd number.", "any"),
        ("Output", "Then show one such way.", "any"),
        ("Output", "Print YES or NO (both case insensitive).", "case"),
        ("Output", "Do not print any blank lines.", ""),
        ("Output", "Print any errors on standard error.", ""),
        ("Output", "If there are several answers, print the smallest.", ""),
        ("Output", "If you cannot find any, print 0.", ""),
        ("Problem", "If several doors are open, the cat takes any of them.", ""),
        ("Output", "You may print each letter in any case (upper or lower).", "case"),
        ("Output", "Print YES or NO (case insensitive). So `yEs` is also accepted.", "case"),
        ("Output", "Print `Yes` (case-sensitive).", ""),
        ("Output", "In any case, print a line break.", ""),
        ("Problem", "Names are case-insensitive.", ""),
        ("Output", "Its absolute or relative error must not exceed $10^{-9}$.", "1e-9"),
        ("Output", "The absolute error may be at most $5 \\cdot 10^{-4}$.", "5e-4 absolute"),
        ("Output", "Answer with a relative error of 0.001.", "1e-3 relative"),
        ("Output", "Print it with an accuracy of 10⁻⁶. Thus 0.50 is also accepted.", "1e-6"),
        ("Output", "Give at least four digits after the decimal point.", "1e-4 absolute"),
        ("Output", "Its absolute or relative error must be tiny.", "any"),
        ("Output", "Round to exactly 2 decimal places.", ""),
        ("Problem", "The sensor has an error of $10^{-3}$.", ""),
        ("Problem", "This is an **interactive** problem.", "interactive"),
        ("Interaction", "Ask, and flush the output.", "interactive"),
        ("Input and Output", "Read two numbers, and print their sum.", ""),
        ("Problem", "Write an interactive menu.", ""),
        ("Sum", "input: Sum.in\n\noutput: Sum.out", "Sum.in Sum.out"),
        ("Sum", "inputinput.txt\n\noutputstandard output", "input.txt"),
        ("Sum", "INPUT FORMAT (file a.in):\n\nTwo numbers.\n\nOUTPUT FORMAT (file a.out):", "a.in a.out"),
        ("Sum", "input: a.in or stdin\n\noutput: a.out or stdout", ""),
        ("Problem", "Find one way to tile the floor.", "any"),
        ("出力", "答えが複数ある場合、どれを出力しても正解とみなされる。", "any"),
        ("問題文", "条件を満たす並べ方を $1$ つ求めてください。", "any"),
        ("出力", "好きな順序で並べたとき、回文にできるなら `Yes` と出力せよ。", ""),
        ("出力", "真の値との絶対誤差または相対誤差が $10^{-6}$ 以下なら正解となる。", "1e-6"),
        ("出力", "出力の大文字と小文字は区別しない。", "case"),
        ("問題文", "これはインタラクティブな問題です。", "interactive"),
        ("输出格式", "若有多种方案，输出任意一种即可。", "any"),
        ("输出格式", "输出任意两点之间距离的最大值。", ""),
        ("输出格式", "不要输出任何一个多余的空格。", ""),
        ("输出格式", "与标准答案的绝对误差不超过 $10^{-4}$ 即可。", "1e-4 absolute"),
        ("输出格式", "至少保留六位小数。", "1e-6 absolute"),
        ("输出格式", "保留两位小数。", ""),
        ("题目描述", "**这是一道交互题。**", "interactive"),
        ("Sum", "Compare input1.txt output1.txt by eye.", ""),
    ];
    for (heading, text, expected) in table {
        assert_eq!(read(heading, text), expected, "{text}");
    }
}

#[test]
fn each_sample_gets_its_own_answer_and_no_explanation() {
    let fence = |label: &str, text: &str| format!("```{label}\n{text}\n```\n\n");
    let fenced = |parts: &[(&str, &str)]| parts.iter().map(|(label, text)| fence(label, text)).collect();
    let table: [(String, &str); 5] = [
        (fenced(&[("input1", "1"), ("input2", "2"), ("output1", "a"), ("output2", "b")]), "1>a 2>b"),
        (fenced(&[("input1", "1"), ("output1", "a"), ("output1", "A"), ("input2", "2")]), "1>a 2>?"),
        (
            format!(
                "## Sample Input\n{}## Sample Output\n\nNone.\n\n## Sample Input\n{}",
                fence("", "1"),
                fence("", "2")
            ),
            "1>? 2>?",
        ),
        (
            "Sample Input 1\n1\nSample Output 1\na\nThis is the only way.\nSample Input 2\n2\n".into(),
            "1>a 2>?",
        ),
        ("Input\nA number.\nExample\nInput\n1\n\n2\nOutput\na\n\nb\nNote\nc\n".into(), "1//2>a//b"),
    ];
    for (text, expected) in table {
        let line = |text: &str| text.trim_end().replace('\n', "/");
        let show =
            |it: &Sample| format!("{}>{}", line(&it.input), it.answer.as_deref().map_or("?".into(), line));
        assert_eq!(Statement::read(&text).samples.iter().map(show).collect::<Vec<_>>().join(" "), expected);
    }
}

#[test]
fn limits_are_read_in_each_language_but_not_those_of_a_subtask() {
    for (text, expected) in [
        ("Time limit: 1,5 s. Memory limit: 65,536 KB", (Some(1500), Some(64))),
        ("実行時間制限: 2 sec / メモリ制限: 1024 MB", (Some(2000), Some(1024))),
        ("总时限：9000ms 时限：500ms 内存限制：2048K", (Some(500), Some(2))),
        ("时间限制 1.00s\n内存限制 128.00MB", (Some(1000), Some(128))),
        ("前三个测试点时限 1s，其余 3s。", (None, None)),
    ] {
        let terms = Statement::read(text).terms;
        assert_eq!(
            (terms.time.map(|it| it.as_millis()), terms.memory.map(|it| it.0 >> 20)),
            expected,
            "{text}"
        );
    }
}
