//! No two modules import each other.

use std::path::Path;

use crate::sandbox::*;

fn imports(path: &Path) -> String {
    if path.is_dir() {
        let parts = listing(path).into_iter().filter(|part| part.file_stem().unwrap() != "tests");
        return parts.map(|part| imports(&part)).collect();
    }
    let text = std::fs::read_to_string(path).unwrap();
    text.lines().filter(|line| !line.trim_start().starts_with("//")).collect()
}

/// Each of `layers` may use only those before it.
fn assert_layered(folder: &str, layers: &str) {
    let layers: Vec<&str> = layers.split_whitespace().collect();
    for path in listing(format!("{PROJECT}/src/{folder}").as_ref()) {
        let name = path.file_stem().unwrap().to_str().unwrap();
        if ["lib", "main", "bin", "mod", "tests"].contains(&name) {
            continue;
        }
        let own = layers.iter().position(|&layer| layer == name).expect(name);
        let (text, prefix) = (imports(&path), folder.replace('/', "::"));
        for above in &layers[own + 1..] {
            let is_sibling = path.is_file() && text.contains(&format!("super::{above}"));
            let is_used = is_sibling || text.contains(&format!("crate::{prefix}{above}"));
            assert!(!is_used, "{folder}{name} uses {above}");
        }
    }
}

#[test]
fn modules_use_only_the_layers_below_them() {
    assert_layered(
        "",
        "system text latex units warning events interrupt input corpus engine grid shapes builtin document program \
         helpers self_check spec infer user_problem statement package session fix assist report api cli",
    );
    assert_layered(
        "spec/",
        "error syntax interval inspector rule bounds compile rules generate reach problem growth sketch",
    );
}

#[test]
fn only_a_systems_own_files_know_which_it_is() {
    fn visit(path: &Path) {
        if path.ends_with("src/system") || path.ends_with("process/os") {
            return;
        }
        listing(path).iter().for_each(|part| visit(part));
        let text = std::fs::read_to_string(path).unwrap_or_default();
        for sign in ["(unix)", "(windows)", "target_os", "std::os::", "libc::", "rustix::"] {
            assert!(!text.contains(sign), "{} has {sign}", path.display());
        }
    }
    visit(format!("{PROJECT}/src").as_ref());
}
