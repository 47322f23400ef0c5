//! What a failure looks like to a person, a script and a CI server.

use crate::sandbox::*;

fn command_in<'a>(report: &'a str, label: &str) -> &'a str {
    report.lines().find_map(|line| line.strip_prefix(label)).unwrap().trim()
}

#[test]
fn json_has_the_promised_fields() {
    let search = "--problem 2424 --solver unreachable-sea-watched --seed 7 --json";
    let report = Sandbox::new().run(search).exits(1).json();
    let index = report["failures"][0]["index"].as_u64().unwrap();
    let promised = serde_json::json!([
        {"format": 1, "status": "failed", "problem": "vikings", "seed": 7, "cases": index + 1, "unjudged": 0},
        {"verdict": "wrong-answer", "input": "1 4\nYTIV\n", "expected": "YES", "actual": "NO", "minimal": "exhaustive"},
    ]);
    for (actual, promised) in
        [&report, &report["failures"][0]].into_iter().zip(promised.as_array().unwrap())
    {
        promised
            .as_object()
            .unwrap()
            .iter()
            .for_each(|(key, value)| assert_eq!(&actual[key], value));
    }
}

#[test]
fn the_commands_in_a_report_work_as_printed() {
    let sandbox = Sandbox::with_echo_problem();
    let name = "it's $(touch pwned) \x1b[2J.c";
    sandbox.file(name, c_echo("n += n > LAST;")).file("my p.spec", sandbox.read("p.spec"));
    let mut search = sandbox
        .stress("--problem 'my p.spec' --reference same.c --corpus 'my cases' --time-limit 1500ms");
    let report = Ran::of(search.arg(name).env("CFLAGS", "-DLAST=6 -w")).exits(1).stdout;
    assert!(!report.contains('\x1b'));
    sandbox.shell(command_in(&report, "Again")).exits(1).prints("\n7\n");
    sandbox.shell("rm -r 'my cases'").exits(0);
    assert_eq!(sandbox.shell(command_in(&report, "Redo")).exits(1).stdout, report);
    assert!(!sandbox.path("pwned").exists());
}

#[test]
fn a_long_output_is_abridged_around_the_difference_and_kept_whole() {
    let sandbox = Sandbox::with_echo_problem();
    let count =
        |value: &str| c_echo(&format!("for (int i = 0; i < 999; i++) printf(\"%d\\n\", {value});"));
    sandbox.file("same.c", count("i")).file("a.c", count("i == 500 ? -1 : i"));
    let report = sandbox.run("--problem p.spec --reference same.c a.c").exits(1).stdout;
    assert!(report.contains("499\n          -1\n          ^^\n") && report.lines().count() < 50);
    let kept = report.rsplit_once("(all of it is in ").unwrap().1.split(')').next().unwrap();
    assert_eq!(sandbox.read(kept).lines().count(), 1_000);
}

#[test]
fn whatever_a_program_prints_stays_text() {
    let sandbox = Sandbox::with_echo_problem();
    let noise = "char s[] = \"]]></a>&\\x1b[2J\\0\\xff\\xef\\xbf\\xbf\"; write(1, s, sizeof s); write(2, s, sizeof s);";
    sandbox.file("<a&b>.c", c_echo(noise));
    for command in ["", "replay"] {
        let ran = sandbox.run(&format!(
            "{command} --problem p.spec --reference same.c '<a&b>.c' --junit out/r.xml"
        ));
        assert!(!ran.exits(1).prints("\\x1b[2J\\x00\\xff").stdout.contains('\x1b'));
        let xml = sandbox.read("out/r.xml");
        let report = roxmltree::Document::parse(&xml).unwrap();
        let failure = report.descendants().find(|node| node.has_tag_name("failure")).unwrap();
        assert_eq!(failure.attribute("type"), Some("wrong-answer"));
        assert!(failure.text().unwrap().contains("]]></a>&") && xml.contains("stress replay"));
    }
}

#[test]
fn junit_tells_a_pass_from_no_verdict() {
    let sandbox = Sandbox::new();
    sandbox.run("--problem frog --iters 9 --junit r.xml").exits(0);
    assert!(
        sandbox.read("r.xml").contains(r#"tests="1""#) && !sandbox.read("r.xml").contains("<error")
    );
    sandbox.run("--problem toad --junit r.xml").exits(2);
    assert!(sandbox.read("r.xml").contains("<error"));
    sandbox.run("--problem frog --iters 9 --junit r.xml/below").refuses("cannot write");
}

#[test]
fn again_and_redo_keep_every_flag_and_variable_that_led_to_the_failure() {
    let sandbox = Sandbox::with_echo_problem();
    sandbox.file("same.c", c_echo("n *= FACTOR;"));
    sandbox.file("a.py", "import os\nprint(int(input()) * int(os.environ.get('TIMES', 1)))");
    if has("python3") {
        let mut search =
            sandbox.stress("--problem p.spec --reference same.c a.py --cold --max n=9");
        let report = Ran::of(search.env("CFLAGS", "-DFACTOR=1").env("TIMES", "2")).exits(1).stdout;
        for label in ["Again", "Redo"] {
            assert!(command_in(&report, label).contains("--cold"));
            sandbox.shell(command_in(&report, label)).exits(1).prints("\n1\n");
        }
    }
}

#[test]
fn a_terminal_shows_the_first_failure_while_it_is_being_shrunk() {
    if has("python3") {
        let sandbox = Sandbox::with_echo_problem();
        sandbox.file("a.c", c_echo("n += n > 6;"));
        let search = ECHO.replace("--json", "a.c");
        let in_a_terminal = "python3 -c 'import pty, sys; pty.spawn(sys.argv[1:])'";
        let screen = sandbox.shell(&format!("TERM=xterm {in_a_terminal} stress {search}")).stdout;
        let (before, _) = screen.split_once("WRONG ANSWER").unwrap();
        assert!(before.contains("is being shrunk"), "{screen}");
        assert!(!sandbox.run(&search).exits(1).stderr.contains("is being shrunk"));
    }
}
