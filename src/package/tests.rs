//! Which files a name finds, in folders of empty files.

use std::fs;
use std::path::Path;

use tempfile::TempDir;

use super::claim::Claim;
use super::listing::Listing;
use super::roles::Role;
use super::source_named;
use crate::events::Events;

/// The names are set apart by commas, and may start with a mark.
fn folder(names: &str) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for name in names.split(", ") {
        let path = folder.path().join(name.trim_start_matches('+'));
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, "").unwrap();
    }
    folder
}

/// The first name is the solution's. Exactly the helpers, specs and samples that have a `+` must serve it.
#[track_caller]
fn assert_served(names: &str) {
    let root = folder(names);
    let solution = root.path().join(names.split(", ").next().unwrap());
    let listing = Listing::of(solution.parent().unwrap(), Some(&solution), false).unwrap();
    let claim = Claim::new(&listing, Some(&solution), &[]);
    let files = claim.files().filter(|file| file.role != Role::Solution);
    let mut used = Vec::from_iter(files.map(|file| file.path.strip_prefix(root.path()).unwrap()));
    let mut marked =
        Vec::from_iter(names.split(", ").filter_map(|name| name.strip_prefix('+')).map(Path::new));
    used.sort();
    marked.sort();
    assert_eq!(used, marked, "in {names}");
}

#[test]
fn a_role_is_a_whole_word_in_any_case() {
    assert_served(
        "d.cpp, +D-Brute.py, +d_gen2.py, +d_gen_tree.py, +d_checker.c, +d_brute_force.c, +D.spec",
    );
    assert_served("d.cpp, +d__Good.cpp, +d__Generator.cpp, d__Bad.cpp, +gen_d.py, +DBrute.java");
    assert_served("d.cpp, d_checked.c, d_generic.c, d_goodish.c, genetics.cpp, checkers.py");
    assert_served(
        "sol.cpp, +bruteForce.cpp, +genTree.py, +generate.py, +sol_naive.py, +input.spec",
    );
}

#[test]
fn a_word_of_a_title_is_no_role() {
    assert_served(
        "a.cpp, A_Checking_Tickets.cpp, A_Good_Pairs.cpp, a_good_pairs.py, A_Check_It_Out.cpp, +a_brute.py",
    );
    assert_served("B_Lanterns.cpp, B_Generator.cpp, B_Make_It_Good.cpp, +B_Lanterns_gen.py");
    assert_served(
        "lanterns.cpp, Correct_Placement.cpp, password_generator.cpp, GenerateParentheses.java",
    );
    assert_served("password_generator.cpp, +password_generator_brute.py, +password_generator.md");
}

#[test]
fn another_problems_files_are_never_used() {
    assert_served(
        "d.cpp, d1.cpp, d1.spec, d1_1.in, +d_1.in, +d2.in, c.py, c2.in, gen_c.py, e_1.in",
    );
    assert_served("two_sum.py, +two_sum.spec, two.py, two.spec, two_brute.py, two_1.in");
    assert_served("A_Sum_of_Three.cpp, A_Sum.cpp, A_Sum_brute.py, A_Sum_1.in");
    assert_served("A_Checking_Tickets.cpp, a.cpp, a.md, a_brute.py");
    assert_served("a.cpp, A. Old Title_input0.txt, A. Old Title_output0.txt");
    assert_served("C_Copy.cpp, C_Lanterns.cpp, c.md, c_brute.py");
    assert_served("coins_ii.cpp, coins.cpp, coins_brute.py");
}

#[test]
fn a_try_shares_its_problems_files_unless_it_has_a_statement() {
    assert_served("d_fast.cpp, d.cpp, +d.md, +d_brute.py, +d_fast_1.in");
    assert_served("d_segtree.cpp, d.cpp, +d.spec");
    assert_served("d_N2.cpp, d.cpp, +d.spec");
    assert_served("d_correct.cpp, d.cpp, +d.spec");
    assert_served("C_Lanterns copy 2.cpp, C_Lanterns.cpp, +C_Lanterns.md, +c_brute.py");
    assert_served("d_fast.cpp, +d_fast.md, d.cpp, d.md, d_brute.py");
    assert_served("B/sol.py, B/main.cpp, +B/main.md, +B/brute.py");
    assert_served("a/a1.cpp, a/a.cpp, +a/in1.txt, +a/a_brute.py");
}

#[test]
fn a_letters_files_serve_the_only_title_with_that_letter() {
    assert_served("C_Lanterns.cpp, +c.md, +c_brute.py, D_Other.cpp, d_gen.py");
    assert_served("1901C - Lanterns.cpp, +1901c_gen.py, 1902C - Other.cpp, c_brute.py");
}

#[test]
fn a_file_with_no_problems_name_serves_a_folder_of_one_problem() {
    assert_served(
        "fast.cpp, greedy.cpp, +brute.py, +1.in, +tests/sample-1.in, +in_2.txt, +problem.toml",
    );
    assert_served("main.cpp, +tests/g1_01.in, +tests/input.in, +input.spec");
    assert_served("d.cpp, +d_brute.py, +gen.py, template.cpp");
    assert_served("d.cpp, c.cpp, brute.py, gen.py, 1.in, test/sample-1.in, statement.md, p.spec");
    assert_served("Two_Sets.cpp, Towers.cpp, .cph/.Towers.cpp_0f.prob, brute.cpp");
}

#[test]
fn a_source_is_found_by_the_name_that_its_owner_would_type() {
    let found = [
        ("c", "C_Lanterns.cpp, D_Other.cpp, c_brute.py, C_Lanterns_fast.cpp"),
        ("C", "C. Lanterns.cpp"),
        ("c", "1901C - Lanterns.cpp, 1901D - Other.cpp"),
        ("1901c", "1901C - Lanterns.cpp, 1902C - Other.cpp"),
        ("C. Lanterns", "C. Lanterns.cpp, C. Other.cpp"),
        ("lanterns", "C_Lanterns.cpp"),
        ("a", "ATwoSum.java"),
        ("d", "abc300_d.py, abc300_e.py"),
        ("d", "d.cpp, D_Old_Title.cpp, d/main.cpp"),
        ("b", "B/main.cpp, B/brute.py, B/greedy.cpp"),
        ("B", "B/B.cpp, B/backup.cpp"),
        ("554B", "554B - Lanterns/lanterns.cpp, 554B - Lanterns/gen.py"),
        ("2001/b", "2001/b.cpp, 2002/b.cpp"),
    ];
    for (typed, names) in found {
        let root = folder(names);
        let source = source_named(&root.path().join(typed), &Events::ignored()).unwrap();
        assert_eq!(source, Some(root.path().join(names.split(", ").next().unwrap())), "{typed}");
    }
    for names in ["C_One.cpp, C_Two.cpp", "c/one.cpp, c/two.cpp"] {
        let error = source_named(&folder(names).path().join("c"), &Events::ignored()).unwrap_err();
        assert!(error.to_string().contains("name the file"), "{error}");
    }
}
