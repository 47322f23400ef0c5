use super::*;
use crate::fix::Change;
use crate::fix::code::with_loops_as_ifs;
use crate::program::language::by_name;
use crate::program::syntax::{Syntax, used_code};

/// Each line as an edit leaves it, the likeliest first.
fn edited_lines(language: &str, source: &str, clues: &Clues) -> Vec<String> {
    let (language, texts) = (by_name(language).unwrap(), [source.to_owned()]);
    let (grammar, used) = (language.grammar.unwrap(), used_code(language.sources(&texts)));
    let masked = with_loops_as_ifs(source, grammar);
    let syntax = Syntax::new(&masked, grammar);
    let all = candidates(&Code::new(source, &syntax, &used[0]), clues);
    all.iter().map(|candidate| Change::of(source, &candidate.edit).after).collect()
}

/// `frame` has `LINE` where each faulty line stands.
fn assert_mends(language: &str, frame: &str, slips: &[(&str, &str)]) {
    let words = ["Yes", "Freda", "Freda's"].map(str::to_owned).to_vec();
    let clues =
        Clues { words, numbers: vec![86_400], modulus: Some(998_244_353), ..Clues::default() };
    for (faulty, right) in slips {
        let lines = edited_lines(language, &frame.replace("LINE", faulty), &clues);
        assert!(lines.iter().any(|line| line.trim() == *right), "{faulty} never becomes {right}");
    }
}

const CPP: &str = "#define rep(i, n) for (int i = 0; i < (n); i++)\ntypedef long long ll;\n\
    int main() {\nint n, m, a[9]; ll sum = 0; double x; read(n, m, a, x, sum);\n\
    for (int i = 0; i < n; i++) {\nLINE\nuse(i, k);\n}\n}\n";

#[test]
fn the_usual_slips_of_c_and_cpp_are_among_the_edits() {
    let slips = [
        ("if (a[i] < m) n++;", "if (a[i] <= m) n++;"),
        ("if (n = m) f();", "if (n == m) f();"),
        ("if (n > 0 && m > 0) f();", "if (n > 0 || m > 0) f();"),
        ("if (n % 2 == 0) f();", "if (n % 2 == 0 && n != 2) f();"),
        ("if (n > m) n /= 2;", "while (n > m) n /= 2;"),
        ("if (a[i]) puts(\"no\");", "if (a[i]) { puts(\"no\"); return 0; }"),
        ("rep(j, n - 1) sum += a[j];", "rep(j, n) sum += a[j];"),
        ("rep(j, n) sum += a[i];", "rep(j, n) sum += a[j];"),
        ("rep(j, m) { sum++; }", "rep(j, m + 1) { sum++; }"),
        ("rep(j, i, n) f(j);", "rep(j, i + 1, n) f(j);"),
        ("m=(n+m)/2;", "m=(n+m+1)/2;"),
        ("m = a[(n - 1) / 2];", "m = a[n / 2];"),
        ("while (n--); f();", "while (n--) f();"),
        (
            "switch (n) { case 1: m++; case 2: n++; }",
            "switch (n) { case 1: m++; break; case 2: n++; }",
        ),
        ("sum = min(sum, a[i]);", "sum = max(sum, a[i]);"),
        ("sum += n * m;", "sum += (long long)n * m;"),
        ("sum+=a[i];", "sum=(sum+a[i])%998244353;"),
        ("sum = n / m;", "sum = (n + m - 1) / m;"),
        ("sum = n + m % 2;", "sum = (n + m) % 2;"),
        ("sum = 84600 - n;", "sum = 86400 - n;"),
        ("int k = 1e9;", "long long k = 1e9;"),
        ("ll k = 1e9;", "ll k = 1e18;"),
        ("int k;", "int k = 0;"),
        ("int k[100];", "int k[1005];"),
        ("cin >> m >> n;", "cin >> n >> m;"),
        ("cout << \"YES\\n\";", "cout << \"Yes\\n\";"),
        ("puts(\"Fred's\");", "puts(\"Freda's\");"),
        ("printf(\"sum = %d\\n\", n);", "printf(\"%d\\n\", n);"),
        ("printf(\"%s\", n);", "printf(\"%d\", n);"),
        ("printf(\"%g\", x);", "printf(\"%.10f\", x);"),
        ("if (n < m && i < m) f();", "if (n <= m && i <= m) f();"),
        ("if (n && m && i) f();", "if (n || m || i) f();"),
        ("int k[10], l[20]; f(l);", "int k[105], l[205]; f(l);"),
        ("if (a[i]) sum++;", "if (a[i]) sum++; else sum = 0;"),
        ("if (a[i]) sum++; else m = sum;", "if (a[i]) sum++; else { m = sum; sum = 0; }"),
        ("while (m--) sum *= 2;", "sum = 1; while (m--) sum *= 2;"),
        (
            "while (m--) { if (a[m]) sum++; else n += sum; }",
            "while (m--) { if (a[m]) sum++; else n += sum; } n += sum;",
        ),
        ("if (m) break;", "if (m) return 0;"),
        ("cout << n << endl;", "// cout << n << endl;"),
        ("for (int j = 0; j < n; j++) f(j);", "for (int j = 1; j <= n; j++) f(j);"),
    ];
    assert_mends("c++", CPP, &slips);
}

#[test]
fn the_usual_slips_of_java_are_among_the_edits() {
    let frame = "class Main { public static void main(String[] args) {\n\
        int n = in.nextInt(), m = 2; String s = in.next();\nLINE\nuse(n, m, s, k);\n} }\n";
    let slips = [
        ("if (s == \"er\") f();", "if (s.equals(\"er\")) f();"),
        ("int k = in.nextInt();", "long k = in.nextLong();"),
        ("int[] k = new int[n];", "long[] k = new long[n];"),
        ("long k = 1 << n;", "long k = 1L << n;"),
        ("if (n > m); f();", "if (n > m) f();"),
        ("out.println(\"n\");", "out.println(n);"),
        ("f(n > m ? 4 : 0);", "f(n > m ? 0 : 4);"),
        ("var k = 0;", "var k = 0L;"),
        ("out.println(Math.pow(2, n));", "out.println((long) Math.pow(2, n));"),
        ("n = Math.min(n, m);", "n = Math.max(n, m);"),
    ];
    assert_mends("java", frame, &slips);
}

#[test]
fn the_usual_slips_of_python_are_among_the_edits() {
    let frame = "n, m = read()\na = list(read())\nbest = 0\nfor i in range(n):\n    LINE\n    use(a[i], best, m)\n";
    let slips = [
        ("for j in range(1, m): f(j)", "for j in range(m): f(j)"),
        ("for j in range(m): f(j)", "for j in range(m + 1): f(j)"),
        ("a = input().split()", "a = list(map(int, input().split()))"),
        ("a = [[0] * 9] * (n + 1)", "a = [[0] * 9 for _ in range(n + 1)]"),
        ("if m > 0: break", "if m > 0 and m % 2 == 0: break"),
        ("best == 1", "best = 1"),
        ("best = a[i]", "best = max(best, a[i])"),
        ("best += n / 2", "best += n // 2"),
        ("best = 10**9", "best = 10**18"),
        ("if i == m: break", "if a[i] == m: break"),
        ("if 0 < i < n: break", "if 0 <= i < n: break"),
        ("if m & 1: break", "if not m & 1: break"),
        ("if m: break", "if m: continue"),
        ("print(a)", "print(*a)"),
        ("print(a)", "print(a[-1])"),
        ("print(*a)", "print(*a, sep='')"),
        ("print(f'best: {best}')", "print(best)"),
        ("print(n - m)", "print(abs(n - m))"),
        ("print('YES')", "print('Yes')"),
        ("print('YES' if m else 'FREDA')", "print('Yes' if m else 'Freda')"),
    ];
    assert_mends("python", frame, &slips);
    let lines = edited_lines("python", "for i in f():\n\tg(i)\n\th(i)\nk()\n", &Clues::default());
    assert!(lines.contains(&"h(i)".to_owned()) && lines.contains(&"\tk()".to_owned()));
}

#[test]
fn what_a_test_case_fills_may_be_emptied_before_the_next() {
    let cpp = "int seen[9]; vector<int> all, next[9], best(9); map<int, int> count; queue<int> open;\n\
        void solve() {\nseen[1] = 1; all.push_back(1); next[1].pb(2); count[1]++; open.push(1); best[1]++;\n}\n\
        int main() { solve(); }";
    let java = "class Main { public static void main(String[] a) {\nboolean[] seen = f(); List<Long> all = g();\n\
        while (h()) {\nseen[1] = true; all.add(1L);\n} } }";
    let python = "seen, all = f()\nfor _ in g():\n    seen[1] = 1\n    all.append(1)\n";
    let resets = [
        ("c++", cpp, "{ memset(seen, 0, sizeof seen);"),
        ("c++", cpp, "{ all.clear();"),
        ("c++", cpp, "{ best.assign(best.size(), {});"),
        ("c++", cpp, "{ for (auto &each : next) each.clear();"),
        ("c++", cpp, "{ count.clear();"),
        ("c++", cpp, "{ open = {};"),
        ("java", java, "{ java.util.Arrays.fill(seen, false);"),
        ("java", java, "{ all.clear();"),
        ("python", python, "all.clear(); seen[1] = 1"),
        ("python", python, "seen[:] = [0] * len(seen); seen[1] = 1"),
    ];
    for (language, source, reset) in resets {
        let lines = edited_lines(language, source, &Clues::default());
        assert!(lines.iter().any(|line| line.ends_with(reset)), "{reset}");
    }
}

#[test]
fn the_last_group_of_a_loop_and_a_case_that_prints_nothing_get_their_statement() {
    let source = "best = run = 0\nfor x in f():\n    if x:\n        run += 1\n    else:\n        best = max(best, run)\nprint(best)\n";
    let lines = edited_lines("python", source, &Clues::default());
    assert!(lines.contains(&"best = max(best, run); print(best)".to_owned()));
    let clues = Clues { expected: "-1\n".to_owned(), ..Clues::default() };
    let lines = edited_lines("c", "int main() {\nif (f()) puts(\"a\");\n}", &clues);
    assert!(lines.contains(&"if (f()) puts(\"a\"); else puts(\"-1\");".to_owned()));
}

#[test]
fn no_edit_changes_what_a_lambda_returns_or_gives_a_loop_an_else() {
    let line =
        "auto go = [&]() { rep(j, n) rep(k, m) sum += j; while (n) { if (m) continue; } }; go();";
    let lines = edited_lines("c++", &CPP.replace("LINE", line), &Clues::default());
    assert!(lines.iter().all(|line| !line.contains("return") && !line.contains("j; else")));
}

#[test]
fn a_command_or_a_deletion_that_is_worked_out_rules_out_every_edit() {
    let cases = [
        ("c", "int main() {\nchar c[9]; sprintf(c, \"ls\");\nsystem(c);\n}", Some(3)),
        ("python", "def clean(p):\n    shutil.rmtree(p)\nclean('a')\n", Some(2)),
        (
            "java",
            "class Main { public static void main(String[] a) {\nRuntime.getRuntime().exec(a);\n} }",
            Some(2),
        ),
        ("c", "int f(int system) { return system; }\nint main() {\nsystem(c); f(1);\n}", Some(3)),
        ("c++", "int fs;\nint main() {\nfs::remove_all(p);\n}", Some(3)),
        ("python", "def f(os):\n    return os\nos.remove(f(p))\n", Some(3)),
        ("python", "def os_of(p):\n    os = [p]\n    os.remove(p)\nos_of(1)\n", None),
        ("c", "int main() {\nsystem(\"pause\");\n}", None),
        ("c++", "void remove(int l) {}\nint main() {\nremove(l);\n}", None),
        ("c++", "int main() {\nremove(a, b, c); s.remove(a); execute(a);\n}", None),
        ("python", "exec(code)\nos.read(0, n)\n", None),
    ];
    for (language, source, line) in cases {
        let syntax = Syntax::new(source, by_name(language).unwrap().grammar.unwrap());
        assert_eq!(unsafe_line(&Code::new(source, &syntax, source)), line, "{source}");
    }
}

#[test]
fn a_final_field_keeps_its_store_and_may_get_another_value() {
    let source = "class Main { final int a, b; Main(int x) {\nthis.a = x;\nb = 1;\n}\n\
        public static void main(String[] s) { f(new Main(1).a, new Main(1).b); } }";
    let lines = edited_lines("java", source, &Clues::default());
    assert!(lines.contains(&"this.a = x + 1;".to_owned()));
    let is_kept = |line: &String| !line.contains("this.") || line.starts_with("this.a = ");
    assert!(lines.iter().all(is_kept) && !lines.contains(&"// b = 1;".to_owned()), "{lines:?}");
}

#[test]
fn a_function_of_a_script_may_be_mistaken_for_another() {
    let source = "def up(x): return x\ndef down(x): return -x\nprint(up(1), down(2))\n";
    let lines = edited_lines("python", source, &Clues::default());
    assert!(lines.contains(&"print(down(1), down(2))".to_owned()));
}

#[test]
fn of_equal_edits_the_one_that_a_person_would_write_comes_first() {
    let lines = edited_lines("c++", &CPP.replace("LINE", "if (n > m) f();"), &Clues::default());
    let rank = |line: &str| lines.iter().position(|other| other == line).expect(line);
    assert!(rank("if (n >= m) f();") < rank("if (n + 1 > m) f();"));
}

#[test]
fn comments_and_unused_helpers_are_left_alone() {
    let source =
        "int unused(int é) { return é < 1; }\nint main() {\n// a < b\nreturn 2; /* é < 3 */\n}\n";
    let lines = edited_lines("c", source, &Clues::default());
    assert!(
        !lines.is_empty() && lines.iter().all(|line| line.ends_with("/* é < 3 */")),
        "{lines:?}"
    );
}

#[test]
fn a_path_a_mode_or_a_command_is_never_edited_though_its_call_may_be_removed() {
    let clues = Clues { expected: "rm x".to_owned(), actual: "r".to_owned(), ..Clues::default() };
    let calls = [
        (
            "c++",
            "int main() {\nputs(\"w\");\nLINE\nuse(f);\n}",
            "FILE *f = fopen(\"a\", \"r\");",
            "(\"a\", \"r\")",
        ),
        (
            "c++",
            "int main() {\nputs(\"w\");\nLINE\nuse(f);\n}",
            "std::ofstream f(\"a\");",
            "(\"a\")",
        ),
        ("c", "int main() {\nputs(\"w\");\nLINE\n}", "system(\"pause\");", "(\"pause\")"),
        ("python", "print('w')\nLINE\n", "print(open('a', 'r').read())", "('a', 'r')"),
        ("python", "print('w')\nLINE\n", "os.remove('a')", "('a')"),
        ("python", "print('w')\nLINE\nb = top + '/'\nshutil.rmtree(b)\n", "top = 'tmp'", "= 'tmp'"),
        ("c", "int main() {\nputs(\"w\");\nLINE\nsystem(a);\n}", "char *a = \"ls\";", " = \"ls\""),
    ];
    for (language, frame, call, arguments) in calls {
        let lines = edited_lines(language, &frame.replace("LINE", call), &clues);
        let start = &call[..=call.find(arguments).unwrap()];
        assert!(
            lines.iter().all(|line| !line.contains(start) || line.contains(arguments)),
            "{lines:?}"
        );
    }
    let lines = edited_lines("python", "top = '/'\ntop += 'a'\nos.rmdir(top)\n", &clues);
    assert_eq!(lines, ["# os.rmdir(top)"]);
    let innocent = "open = []\nv = f() > 1\nopen.append(v)\n";
    assert!(edited_lines("python", innocent, &clues).contains(&"v = f() >= 1".to_owned()));
    let namesake = "void io(char *s) { freopen(s, \"r\", stdin); }\nint main() {\nio(0);\nint s = 1;\nreturn s;\n}";
    assert!(edited_lines("c", namesake, &clues).contains(&"int s = 0;".to_owned()));
    let lines = edited_lines("c", "int main() {\nf();\nsystem(\"pause\");\n}", &clues);
    assert!(lines.contains(&"// system(\"pause\");".to_owned()));
}

#[test]
fn a_macro_with_parameters_is_no_variable_and_no_literal_is_too_long() {
    let lines = edited_lines(
        "c",
        "#define dbg(...) 42\nint main() {\nint n = 1;\ndbg(n);\nreturn n;\n}",
        &Clues::default(),
    );
    assert!(
        lines.contains(&"return n + 1;".to_owned()) && !lines.contains(&"return dbg;".to_owned())
    );
    let lines = edited_lines("python", &format!("print({})", "9".repeat(40)), &Clues::default());
    assert!(lines.iter().all(|line| !line.contains("170141")), "{lines:?}");
}
