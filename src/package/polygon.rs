//! Packages of Codeforces' Polygon.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use roxmltree::{Document, Node};

use super::setter::{Expected, Helper, Labelled, Setter};
use super::{Package, Settings};
use crate::corpus::StoredCase;
use crate::engine::Verdict;
use crate::events::Events;
use crate::input::parse_file;
use crate::program::language;
use crate::warning::WarningKind;

pub const MARKER: &str = "problem.xml";
/// Each takes seconds to build, so a search uses only those that make the most tests.
const MOST_GENERATORS: usize = 4;

fn all<'a, 'text>(node: Node<'a, 'text>, path: &str) -> Vec<Node<'a, 'text>> {
    path.split('/').fold(vec![node], |nodes, tag| {
        nodes.iter().flat_map(Node::children).filter(|it| it.has_tag_name(tag)).collect()
    })
}

/// `tests/%02d` for this number.
fn filled(pattern: &str, number: usize) -> Option<String> {
    let (before, rest) = pattern.split_once('%')?;
    let (width, after) = rest.split_once('d')?;
    Some(format!("{before}{number:0width$}{after}", width = width.parse().unwrap_or(0).min(9)))
}

fn expected(tag: &str) -> Option<Expected> {
    Some(match tag {
        "main" | "accepted" => Expected::Right,
        "time-limit-exceeded-or-accepted" => Expected::RightOrSlow,
        "wrong-answer" | "presentation-error" => Expected::Wrong(Some(Verdict::WrongAnswer)),
        "time-limit-exceeded" => Expected::Wrong(Some(Verdict::TimeLimit)),
        "memory-limit-exceeded" => Expected::Wrong(Some(Verdict::MemoryLimit)),
        "rejected" | "failed" | "time-limit-exceeded-or-memory-limit-exceeded" => {
            Expected::Wrong(None)
        }
        _ => return None,
    })
}

fn add_list(lists: &mut Vec<Vec<String>>, list: Vec<String>) {
    lists.extend((!lists.contains(&list)).then_some(list));
}

fn of_xml(root: &Path, problem: Node<'_, '_>, events: &Events) -> Result<(Package, Settings)> {
    let source =
        |node: Node<'_, '_>| Some(root.join(all(node, "source").first()?.attribute("path")?));
    let sources =
        |path: &str| all(problem, path).into_iter().filter_map(source).collect::<Vec<PathBuf>>();
    let judging = *all(problem, "judging").first().context("it has no judging element")?;
    ensure!(
        judging.attribute("run-count").is_none_or(|it| it == "1"),
        "this is a multi-pass problem, and those are not supported"
    );
    let testset = all(judging, "testset")
        .into_iter()
        .find(|it| it.attribute("name") == Some("tests"))
        .context("it has no testset named tests")?;
    let text = |tag: &str| all(testset, tag).first().and_then(Node::text).map(str::trim);
    let number = |tag: &str| text(tag).and_then(|it| it.parse::<u64>().ok()).filter(|&it| it > 0);
    let file = |key: &str| {
        judging.attribute(key).filter(|it| !["", "stdin", "stdout"].contains(it)).map(str::to_owned)
    };
    let settings = Settings {
        checker: sources("assets/checker").pop(),
        interactor: sources("assets/interactor").pop(),
        time_limit: number("time-limit").map(Duration::from_millis),
        memory_limit: number("memory-limit"),
        input_file: file("input-file"),
        output_file: file("output-file"),
        include: vec![root.join("files")],
        ..Settings::default()
    };

    let (mut package, mut setter, mut groups) = (Package::default(), Setter::default(), Vec::new());
    let executables = sources("files/executables/executable");
    for (test, number) in all(testset, "tests/test").into_iter().zip(1..) {
        let path = |tag: &str| Some(root.join(filled(text(tag)?, number)?));
        let input = path("input-path-pattern").context("its input-path-pattern has no %d")?;
        let group = test.attribute("group").into_iter().flat_map(|it| ["--group", it]);
        add_list(
            &mut groups,
            ["--testset", "tests"].into_iter().chain(group).map(str::to_owned).collect(),
        );
        let mut words: Vec<String> = test
            .attribute("cmd")
            .filter(|_| !test.has_attribute("from-file"))
            .and_then(shlex::split)
            .unwrap_or_default();
        let name = (!words.is_empty()).then(|| words.remove(0));
        let generator = executables.iter().find(|it| {
            it.file_stem().is_some_and(|stem| Some(stem) == name.as_ref().map(AsRef::as_ref))
        });
        match (input.is_file(), generator) {
            (true, _) => package.samples.push(StoredCase::sample(
                input,
                Vec::from_iter(path("answer-path-pattern")),
                None,
            )),
            (_, Some(generator)) => {
                setter.unmade_tests.push((input, generator.clone(), words.clone()))
            }
            _ => events.warn(
                WarningKind::Skipped,
                format!(
                    "{} is left out: the file is missing, and no generator prints it",
                    input.display()
                ),
            ),
        }
        // A bare flag at the end would take the seed for its value.
        if let Some(path) = generator.filter(|_| {
            words.last().is_none_or(|it| {
                !it.starts_with('-') || it.contains('=') || it.parse::<f64>().is_ok()
            })
        }) {
            if setter.generators.iter().all(|it| it.path != *path) {
                setter.generators.push(Helper { path: path.clone(), argument_lists: Vec::new() });
            }
            setter
                .generators
                .iter_mut()
                .filter(|it| it.path == *path)
                .for_each(|it| add_list(&mut it.argument_lists, words.clone()));
        }
    }
    setter.generators.sort_by_key(|it| std::cmp::Reverse(it.argument_lists.len()));
    setter.generators.truncate(MOST_GENERATORS);
    let validators = sources("assets/validators/validator").into_iter();
    setter.validators =
        validators.map(|path| Helper { path, argument_lists: groups.clone() }).collect();

    for solution in all(problem, "assets/solutions/solution") {
        let (Some(path), Some(label)) = (source(solution), solution.attribute("tag")) else {
            bail!("a solution has no source or no tag")
        };
        let kind = all(solution, "source")[0].attribute("type").unwrap_or("");
        match expected(label).filter(|_| !["python.2", "python.pypy2"].contains(&kind)) {
            Some(expected) => package.solutions.push(Labelled {
                path: path.clone(),
                label: label.to_owned(),
                expected,
            }),
            None => events.warn(
                WarningKind::Skipped,
                format!("{} is left out: {label} in {kind} is not supported", path.display()),
            ),
        }
        let pypy = language::by_name("pypy").filter(|_| kind.contains("pypy"));
        package
            .languages
            .extend(pypy.zip(path.canonicalize().ok()).map(|(pypy, path)| (path, pypy, None)));
    }
    package.solutions.sort_by_key(|it| (it.label != "main", it.expected != Expected::Right));
    Ok((Package { setter: Some(setter), ..package }, settings))
}

/// Its paths start with `root`.
pub fn read(root: &Path, events: &Events) -> Result<(Package, Settings)> {
    parse_file(&root.join(MARKER), |text| {
        of_xml(root, Document::parse(text)?.root_element(), events)
    })
}
