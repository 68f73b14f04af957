//! One statement in every markup, and what it says of judging.

use std::time::Duration;

use proptest::prelude::*;

use super::*;
use crate::infer::statement::Terms;
use crate::units::Bytes;

const PAGE: &str = r#"<!DOCTYPE html><html><head><title>Input</title><script>let a = "<h3>Input</h3>";</script></head><body>
<p>Time Limit: 2 sec / Memory Limit: 1024 MB</p>
<span class="lang-ja"><h3>入力</h3><pre>X</pre></span><span class="lang-en">
<h3>Constraints</h3><ul><li><var>1 &lt; N \leq 10^5</var><li><var><span class="katex"><span class="katex-mathml"><math><semantics>
<mi>A</mi><annotation encoding="application/x-tex">0 \le A_i \le N</annotation></semantics></math></span><span
class="katex-html">0≤Ai≤N</span></span></var></ul>
<h3>Input</h3><pre><var>N</var>
<var>A_1</var> <var>\ldots</var> <var>A_N</var>
</pre><h3>Output</h3><p>An absolute or relative error of at most <var>10^{-6}</var> is accepted.</p>
<h3>Sample Input 1 <span class="btn btn-copy">Copy</span></h3><pre>2
0 2
</pre><h3>Sample Output 1</h3><pre>1.0</pre></span></body></html>"#;

const OLD_PAGE: &str = r#"<div class="header"><div><div>time limit per test</div>2 seconds</div><div><div>memory limit per
test</div>1024 megabytes</div><div><div>input</div>standard input</div><div><div>output</div>standard output</div></div>
<div><p>Average them.</p></div><div class="section-title">Input</div><p>The first line contains <span class="tex-span"><i>N</i></span>
(<span class="tex-span">2&thinsp;≤&thinsp;<i>N</i> ≤ 10<sup>5</sup></span>). The next line contains $$$N$$$ integers
<span class="tex-span"><i>A</i><sub><i>i</i></sub></span> ($$$0 \le A_i \le N$$$).</p><div class="section-title">Output</div><p>The
absolute error must not exceed $$$10^{-6}$$$.</p><div class="section-title">Example</div><div class="title">Input<div
class="input-output-copier">Copy</div></div><pre><div>2</div><div>0 2</div></pre><div class="title">Output</div><pre>1.0<br></pre>"#;

const LATEX: &str = r"\begin{problem}{Mean}{standard input}{standard output}{2 seconds}{1024 megabytes}
Average them. % A comment: it is guaranteed to be ignored.
\InputFile
The first line contains an integer $2 \le N \le 100\,000$, the number of values. The second line
contains $N$ integers $A_1, \dots, A_N$ ($0 \le A_i \le N$).
\OutputFile
Print the mean, with an absolute error of at most $10^{-6}$.
\Examples
\exmp{2
0 2
}{1.0
}
\end{problem}";

const PASTED: &str = "Time Limit: 2 sec / Memory Limit: 1024 MB\n\nProblem Statement\nAverage them.\n\nConstraints\n\
    2≤N≤10 \n5\n \n0≤A \ni\n\u{200b}\n ≤N\nAll input values are integers.\nInput\n\
    The input is given in the following format:\n\nN\nA \n1\n\u{200b}\n  … A \nN\n\u{200b}\n \nOutput\n\
    The absolute error may be at most 10 \n−6\n .\n\nSample Input 1\nCopy\n2\n0 2\nSample Output 1\nCopy\n1.0\n";

const TYPED: &str = "time limit per test2 seconds\nmemory limit per test1024 megabytes\nAverage them.\n\nInput\n\
    The first line contains an integer N (2 <= N <= 100,000).\nThe second line contains N integers A1, A2, ..., AN \
    (0 <= Ai <= N).\n\nOutput\nPrint the mean with an absolute error of at most 1e-6.\n\nExample\ninputCopy\n2\n0 2\noutputCopy\n1.0\n";

#[test]
fn every_markup_gives_the_same_spec_samples_and_limits() {
    for text in [PAGE, OLD_PAGE, LATEX, PASTED, TYPED] {
        let (statement, derived) = (Statement::read(text), derive(text));
        let derived = derived.unwrap_or_else(|why| panic!("{why:?}: {text}"));
        assert_eq!(
            (flat(&derived).as_str(), derived.unread),
            ("N: 2..1e5; A: list(N, 0..N)", vec![]),
            "{text}"
        );
        assert_eq!(
            (statement.samples[0].input.as_str(), statement.samples[0].answer.as_deref()),
            ("2\n0 2\n", Some("1.0\n"))
        );
        let Terms { time, memory, precision, any_answer, .. } = statement.terms;
        let terms = (time, memory, precision.map(|it| it.error), any_answer);
        assert_eq!(
            terms,
            (Some(Duration::from_secs(2)), Some(Bytes::mib(1024)), Some(1e-6), false),
            "{text}"
        );
    }
}

#[test]
fn a_power_that_was_flattened_by_copying_is_not_trusted() {
    let derived = derive("Input\nThe only line contains n (1 ≤ n ≤ 109).\nSample Input\n5\n").unwrap();
    assert_eq!(derived.unread, ["1 ≤ n ≤ 109 (109 may be a power of ten that copying has flattened)"]);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), cases: 200, ..ProptestConfig::default() })]
    #[test]
    fn a_damaged_statement_gives_a_spec_that_reads_its_samples_or_none(
        which in 0..5usize, start in 0..700usize, len in 0..12usize, put in "[$_^{}()|<=,.…a1 \n]{0,3}",
    ) {
        let letters: Vec<char> = [PAGE, OLD_PAGE, LATEX, PASTED, TYPED][which].chars().collect();
        let start = start % letters.len();
        let text: String = letters[..start].iter().copied().chain(put.chars()).chain(letters.iter().copied().skip(start + len)).collect();
        if let Ok(derived) = Statement::read(&text).spec(&["2\n0 2\n"]) {
            prop_assert!(derived.spec.validate("", b"2\n0 2\n").is_ok());
        }
    }
}
