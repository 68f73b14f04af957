//! The edits that each language gets.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::edits::*;
use crate::language::traits_of;

const C: &str = "c";
const CPP: &str = "cpp";
const RUST: &str = "rust";
const PYTHON: &str = "python";
const JAVA: &str = "java";

fn rules(language: &str) -> &'static EditRules {
    traits_of(language).edits.unwrap()
}

/// `statements` as the body of a function.
fn program(language: &str, statements: &str) -> String {
    match language {
        C | CPP => format!(
            "#define rep(i, n) for (int i = 0; i < n; i++)\n#define N 100\n#define pb push_back\nint a[9];\nint f(int n, int m) {{\n{statements}\n}}\n"
        ),
        RUST => format!("fn f(n: usize, m: usize, a: &[i32]) {{\n{statements}\n}}\n"),
        JAVA => format!("class A {{ void f(int n, int m, int[] a) {{\n{statements}\n}} }}\n"),
        _ => format!("def f(n, m, a):\n    {statements}\n"),
    }
}

fn finds(language: &str, wrong: &str, right: &str) -> Option<Edit> {
    let (wrong, right) = (program(language, wrong), program(language, right));
    edits(rules(language), &wrong, &["Yes"]).unwrap().into_iter().find(|edit| edit.apply(&wrong) == right)
}

#[test]
fn each_kind_of_slip_has_its_edit() {
    let table = [
        (C, "if (n < m) return 1;", "if (n <= m) return 1;"),
        (C, "if (n = m) return 1;", "if (n == m) return 1;"),
        (C, "return n + m / 2;", "return (n + m) / 2;"),
        (C, "return a[n];", "return a[n - 1];"),
        (C, "return a[n + 1];", "return a[n];"),
        (C, "return a[n];", "return a[m];"),
        (C, "return a[n];", "return a[N];"),
        (C, "int sum = 0;", "long long sum = 0;"),
        (C, "long long p = n * m;", "long long p = (long long)n * m;"),
        (C, "for (int j = n; j <= m; j++) a[j]++;", "for (int j = m; j >= n; j--) a[j]++;"),
        (CPP, "for (int r = n; r >= 0; r++) {}", "for (int r = n; r >= 0; r--) {}"),
        (CPP, "return std::min(n, m);", "return std::max(n, m);"),
        (CPP, "vector<int> v(n);", "vector<int> v(n + 1);"),
        (CPP, "rep(i, n) rep(j, m) a[i] += 2;", "rep(i, n) rep(j, m) a[j] += 2;"),
        (CPP, "rep(i, n) { a[i] = 2; }", "rep(i, m) { a[i] = 2; }"),
        (CPP, "cout << n << endl;", "cout << n + 1 << endl;"),
        (CPP, "puts(\"YES\");", "puts(\"Yes\");"),
        (CPP, "return 1 << n;", "return 1LL << n;"),
        (CPP, "if (n) n /= 2;", "while (n) n /= 2;"),
        (RUST, "for i in 0..n {}", "for i in 0..=n {}"),
        (RUST, "for i in 0..n {}", "for i in (0..n).rev() {}"),
        (RUST, "println!(\"{}\", n.min(m));", "println!(\"{}\", n.max(m));"),
        (RUST, "let v = vec![0; n];", "let v = vec![0; n + 1];"),
        (RUST, "f(&mut vec![0; n], m);", "f(m, &mut vec![0; n]);"),
        (RUST, "let x: u32 = n as u32;", "let x: u64 = n as u64;"),
        (RUST, "if n > 0 && m > 0 {}", "if n > 0 || m > 0 {}"),
        (JAVA, "int[] b = new int[n];", "long[] b = new long[n];"),
        (JAVA, "a[0] = Math.min(n, m);", "a[0] = Math.max(n, m);"),
        (JAVA, "f(m, n, a);", "f(n, m, a);"),
        (JAVA, "while (n > 0) { continue; }", "while (n > 0) { break; }"),
        (PYTHON, "return n / 2", "return n // 2"),
        (PYTHON, "return [i for i in range(n)]", "return [i for i in range(n + 1)]"),
        (PYTHON, "return a[m][n]", "return a[n][m]"),
        (PYTHON, "return n not in a", "return n in a"),
        (PYTHON, "return not a", "return a"),
        (PYTHON, "print(f\"{n}\")", "print(f\"{m}\")"),
    ];
    let missing: Vec<_> =
        table.iter().filter(|(language, wrong, right)| finds(language, wrong, right).is_none()).collect();
    assert!(missing.is_empty(), "{missing:#?}");
}

#[test]
fn each_kind_of_real_fix_has_its_patch() {
    let clues = Observations {
        input: "Friday".into(),
        answers: vec!["yes\n".into(), "01:2.50\n".into()],
        outputs: "Sum: Yes".into(),
        has_fractions: true,
        is_port: true,
        is_call: true,
        smallest: Some((1, "0".into())),
    };
    let table = [
        (C, "printf(\"Sum: %d\\n\", n); puts(\"Yes\");", "printf(\"%d\\n\", n); puts(\"yes\");"),
        (C, "printf(\"%d:%f\", n, 1.0);", "printf(\"%02d:%.2f\", n, 1.0);"),
        (C, "n = strcmp(\"Friay\", \"\");", "n = strcmp(\"Friday\", \"\");"),
        (C, "scanf(\"%d\", n);", "scanf(\"%d\", &n);"),
        (C, "scanf(\"%d,%d\", &n, &m);", "scanf(\"%d %d\", &n, &m);"),
        (C, "int i, x; scanf(\"%d\", &x);", "int i; float x; scanf(\"%f\", &x);"),
        (C, "int s; s = s + n;", "int s = 0; s = s + n;"),
        (C, "n = n / 360; m = m % 360;", "n = n / 3600; m = m % 3600;"),
        (C, "while (n) { while (m) a[0]++; n--; }", "while (n) { while (m) { a[0]++; n--; } }"),
        (C, "int s = 0; while (n) { while (m) s++; }", "int s = 0; while (n) { s = 0; while (m) s++; }"),
        (C, "if (a[n] % 2 == 0) m++;", "if (a[n] % 2 == 0 && a[n] != 2) m++;"),
        (C, "if (a[n] != 'a') m++;", "if (a[n] != 'a' && a[n] != 'F') m++;"),
        (C, "if (a[0] < n) m++; if (m) n++;", "if (a[0] < n) m++; if (m && !(a[0] < n)) n++;"),
        (C, "if (a[n] > 1 && a[n] < 9) m++;", "if (a[m] > 1 && a[m] < 9) m++;"),
        (C, "int g[7][7], h[5];", "int g[100][100], h[5];"),
        (C, "int g[2000];\nint h[2000];", "int g[6000];\nint h[6000];"),
        (C, "int g[3]; g[n]++;", "int g[3] = {0}; g[n]++;"),
        (C, "int k; if (n) k = 0; return k;", "int k = 1; if (n) k = 0; return k;"),
        (C, "a[0] = n + 1;", "a[0] = m;"),
        (C, "return n / 3 * m;", "return n / (3 * m);"),
        (C, "return n - m;", "return (n - m > 0 ? n - m : 0);"),
        (C, "n = n + m / 60;", "n = (n + m / 60) % 24;"),
        (C, "int best = 0; return a[n];", "int best = a[0]; return a[n];"),
        (C, "if (n) { puts(\"\"); } m++;", "if (n) { puts(\"\"); return 0; } m++;"),
        (C, "for (; n; n--) putchar(n); m++;", "m++;"),
        (C, "char *s[] = {\"Sum: Yes\"};", "char *s[] = {\"yes\"};"),
        (PYTHON, "print(a)", "print(*a)"),
        (CPP, "cout << \"Sum: \" << n;", "cout << \"\" << n;"),
        (CPP, "cin >> n; return n;", "cin >> n; if (n == 1) { puts(\"0\"); return 0; } return n;"),
        (CPP, "a[n] = 1; f(n, m);", "a[n] = 1; f(n, m); a[n] = 0;"),
        (JAVA, "while (n > 0) { if (n < m) { m++; } }", "while (n > 0) { if (n < m) { m++; break; } }"),
        (JAVA, "m = n + 1;", "m = Math.max(m, n + 1);"),
        (RUST, "println!(\"Sum: {}\", n);", "println!(\"{}\", n);"),
        (RUST, "if n > 4 {}", "if n > 4 || n == 1 {}"),
        (PYTHON, "p = 998244353; print(n - m)", "p = 998244353; print((n - m) % p)"),
        (PYTHON, "print(\"Sum:\", n)", "print(n)"),
        (PYTHON, "a[n] == 0", "a[n] = 0"),
        (PYTHON, "return [[]] * n", "return [[] for _ in range(n)]"),
    ];
    let bare = |text: &str| text.split_whitespace().collect::<String>();
    let is_missing = |(language, wrong, right): &&(&str, &str, &str)| {
        let (wrong, right) = (program(language, wrong), bare(&program(language, right)));
        !patches(rules(language), &wrong, &clues)
            .unwrap()
            .iter()
            .any(|patch| bare(&patch.apply(&wrong)) == right)
    };
    let missing: Vec<_> = table.iter().filter(is_missing).collect();
    assert!(missing.is_empty(), "{missing:#?}");
}

#[test]
fn a_variable_is_not_tried_in_place_of_one_of_another_type() {
    let source =
        "vector<int> v; vector<ll> w; set<int> s; string t; v.clear(); w.clear(); s.clear(); return n;";
    let source = program(CPP, source);
    let all = edits(rules(CPP), &source, &[]).unwrap();
    let others = |name: &str| {
        let swaps = all.iter().filter(|it| it.kind == EditKind::Variable && source[it.span.clone()] == *name);
        Vec::from_iter(swaps.map(|it| it.text.as_str()))
    };
    assert_eq!((others("v"), others("s")), (vec!["w"], vec![]));
    assert!(others("n").contains(&"m") && !others("n").contains(&"t"));
}

#[test]
fn a_patch_of_a_patched_text_carries_over_to_the_original() {
    let source = program(C, "printf(\"Sum: %f\", n < m ? n + 1 : 360);\nreturn 360;");
    let clues =
        Observations { answers: vec!["2.50".into()], outputs: "Sum:".into(), ..Observations::default() };
    let mut carried = 0;
    for first in patches(rules(C), &source, &clues).unwrap().iter().take(12) {
        let text = first.apply(&source);
        for later in patches(rules(C), &text, &clues).unwrap() {
            if let Some(whole) = first.then(&later, &source) {
                assert_eq!(whole.apply(&source), later.apply(&text));
                carried += 1;
            }
        }
    }
    assert!(carried > 500, "{carried}");
}

#[test]
fn code_that_says_nothing_is_told_from_code_that_does() {
    let adds = |code| adds_tautology(rules(C), &program(C, "if (n < m) m = n;"), &program(C, code));
    let idle = [
        "if (m == m) m = n;",
        "if (n < m) m = m;",
        "if (n < n + 1) m = n;",
        "if (0 < 1) m = n;",
        "m = n - n;",
    ];
    assert_eq!(idle.map(adds), [true; 5]);
    assert_eq!(["if (n <= m) m = n;", "m = n * n;", "m += m;"].map(adds), [false; 3]);
}

#[test]
fn a_pasted_scanner_is_library_code() {
    let source = "class Main { void f(int n) {\nif (n > 0) n--;\n} }\nclass FastScanner { int f(int n) {\nif (n > 0) return in.read();\n} }";
    let kinds = line_kinds(rules(JAVA), source, true).unwrap();
    assert_eq!((kinds[&2].kind, kinds[&5].kind), (LineKind::Decides, LineKind::Library));
    assert_eq!(kinds[&2].tokens, 9);
}

#[test]
fn every_kind_of_node_that_a_grammar_lists_is_one_of_its_parsers() {
    // C goes by the list of C++.
    for rules in super::all().iter().filter(|it| it.name != C).filter_map(|it| it.traits.edits) {
        let parser = (rules.grammar.parser)();
        for kind in rules.grammar.kinds.iter().flat_map(|(_, kinds)| kinds.split(' ')) {
            assert_ne!(parser.id_for_node_kind(kind, true), 0, "{}: {kind}", rules.language);
        }
    }
}

#[test]
fn nonsense_is_not_proposed() {
    let table = [
        (CPP, "cout << n;", "cout >> n;"),
        (CPP, "// n < m", "// n <= m"),
        (CPP, "{ int k = 1; } return n;", "{ int k = 1; } return k;"),
        (CPP, "return a[0] + n;", "return a[0] + a;"),
        (CPP, "return n;", "return re;"),
        (CPP, "return n;", "return pb;"),
        (JAVA, "int k; k = 1;", "int k; n = 1;"),
    ];
    for (language, wrong, right) in table {
        assert_eq!(finds(language, wrong, right), None, "{right}");
    }
}

#[test]
fn each_slip_of_porting_has_a_likely_edit_where_the_reference_is_in_another_language() {
    let table = [
        (PYTHON, "n //= m", "n = -(-n // m) if n * m < 0 else n // m"),
        (PYTHON, "return 1 + n % m", "return 1 + (-(-n % m) if n * m < 0 else n % m)"),
        (PYTHON, "n = n * 31 + m", "n = (n * 31 + m) & 0xFFFFFFFF"),
        (PYTHON, "n ^= n << 13", "n ^= (n << 13) & ((1 << 64) - 1)"),
        (C, "return (n - 1) % m;", "return ((n - 1) % m + m) % m;"),
        (C, "n /= m;", "n = n / m - (n % m != 0 && (n < 0) != (m < 0));"),
        (C, "return n * m % 7;", "return ((__int128)n * m) % 7;"),
        (C, "unsigned int z = n; z *= m;", "unsigned long long z = n; z *= m;"),
        (RUST, "let x = n.wrapping_mul(m) as u128;", "let x = (n as u128).wrapping_mul(m as u128);"),
        (CPP, "return (int)n % m;", "return n % m;"),
        (CPP, "std::sort(a, a + n, less);", "std::stable_sort(a, a + n, less);"),
        (RUST, "let x = (n - m) % 7;", "let x = (n - m).rem_euclid(7);"),
        (RUST, "let x = n.div_euclid(m);", "let x = n / m;"),
        (RUST, "let x = (n * m) as u128;", "let x = (n as u128) * (m as u128);"),
        (RUST, "let x = n as i32 as i64;", "let x = n as i64;"),
        (RUST, "a.sort_unstable_by_key(key);", "a.sort_by_key(key);"),
        (JAVA, "n %= m;", "n = Math.floorMod(n, m);"),
        (JAVA, "n = n >> 3;", "n = n >>> 3;"),
    ];
    for (language, wrong, right) in table {
        let (wrong, right) = (program(language, wrong), program(language, right));
        let likelihood = |is_port| {
            let patches =
                patches(rules(language), &wrong, &Observations { is_port, ..Observations::default() });
            patches.unwrap().iter().find(|patch| patch.apply(&wrong) == right).map(|patch| patch.likelihood)
        };
        assert!(likelihood(true) > Some(0.5) && likelihood(true) > likelihood(false), "{right}");
    }
}

#[test]
fn what_the_compiler_evaluates_needs_a_build_of_its_own() {
    assert!(finds(CPP, "int b[5];", "int b[6];").unwrap().site.is_none());
    assert!(finds(RUST, "let b = [0; 5];", "let b = [0; 6];").unwrap().site.is_none());
    assert!(finds(RUST, "let b = vec![0; 5];", "let b = vec![0; 6];").unwrap().site.is_some());
}

#[test]
fn a_compiler_error_is_traced_to_its_edit() {
    let source = program(CPP, "return n < m;");
    let edits = edits(rules(CPP), &source, &[]).unwrap();
    let edits: Vec<&Edit> = edits.iter().collect();
    let schemata = Schemata::new(rules(CPP), &source, &[0], &edits, "");
    let log = |code: &str| {
        let line = schemata.text.lines().position(|line| line.contains(code)).unwrap() + 1;
        format!("a.cpp: In function 'f':\n/x/a.cpp:{line}:3: error: no\n")
    };
    let edit = edits.iter().position(|edit| edit.text == "<=").unwrap();
    assert_eq!(schemata.blame(&["a.cpp"], &log("n <= m")), Blame::Edits([edit].into()));
    assert!(
        matches!(schemata.blame(&["a.cpp"], &log("n < m;")), Blame::Sites(edits) if edits.contains(&edit))
    );
    assert_eq!(schemata.blame(&["a.cpp"], &log("int a[9]")), Blame::Unknown);
}

#[test]
fn a_source_past_the_limits_is_refused() {
    let deep = format!("x = {}1{}", "(".repeat(5000), ")".repeat(5000));
    assert!(edits(rules(PYTHON), &deep, &[]).unwrap_err().message.contains("nests"));
    assert!(edits(rules(C), &" ".repeat(300_000), &[]).unwrap_err().message.contains("256 KiB"));
}

proptest! {
    #![proptest_config(Config { cases: 30, rng_seed: RngSeed::Fixed(6), failure_persistence: None, ..Config::default() })]

    #[test]
    fn mangled_sources_never_panic(which in 0..5usize, cuts in prop::collection::vec((any::<prop::sample::Index>(), 0..9usize, "[(){};é!\"<=\n]{0,3}"), 0..6)) {
        let (language, source) = [
            (C, include_str!("../../../tests/data/programs/range-sums.c")),
            (CPP, include_str!("../../../tests/data/programs/knapsack.cpp")),
            (RUST, include_str!("../../../tests/data/programs/shortest-paths.rs")),
            (PYTHON, include_str!("../../../tests/data/programs/maze.py")),
            (JAVA, include_str!("../../../tests/data/programs/pairs.java")),
        ][which];
        let mut source: Vec<char> = source.chars().collect();
        for (at, length, text) in cuts {
            let at = at.index(source.len());
            source.splice(at..(at + length).min(source.len()), text.chars());
        }
        let source = String::from_iter(source);
        let edits = edits(rules(language), &source, &[]).unwrap();
        edits.iter().for_each(|edit| drop(edit.lines(&source)));
        let clues = Observations { input: "word".into(), answers: vec!["é 01 2.5".into()], outputs: source.clone(), is_call: true, has_fractions: true, is_port: true, smallest: Some((1, "0".into())) };
        let edits: Vec<Edit> = patches(rules(language), &source, &clues).unwrap().iter().map(|patch| patch.joined(&source)).collect();
        Schemata::new(rules(language), &source, &[0], &edits.iter().collect::<Vec<_>>(), "");
    }
}
