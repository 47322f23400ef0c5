//! Packages of Codeforces' Polygon.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use roxmltree::{Document, Node};

use super::setter::{
    ANY_FAILURE, Helper, Label, Labelled, Setter, TOO_COSTLY, TOO_SLOW, UnmadeTest, WRONG,
};
use super::{Definition, Settings};
use crate::corpus::StoredCase;
use crate::engine::Verdict;
use crate::events::Events;
use crate::input::parse_file;
use crate::warning::WarningKind;

pub const MARKER: &str = "problem.xml";
/// Each takes seconds to build, so a search uses only those that make the most tests.
const MOST_GENERATORS: usize = 4;

fn all<'a, 'text>(node: Node<'a, 'text>, path: &str) -> Vec<Node<'a, 'text>> {
    path.split('/').fold(vec![node], |nodes, tag| {
        nodes.iter().flat_map(Node::children).filter(|child| child.has_tag_name(tag)).collect()
    })
}

fn text<'a>(node: Node<'a, '_>, tag: &str) -> Option<&'a str> {
    all(node, tag).first().and_then(Node::text).map(str::trim)
}

/// `tests/%02d` for this number.
fn filled(pattern: &str, number: usize) -> Option<String> {
    let (before, rest) = pattern.split_once('%')?;
    let (width, after) = rest.split_once('d')?;
    Some(format!("{before}{number:0width$}{after}", width = width.parse().unwrap_or(0).min(9)))
}

fn label(tag: &str) -> Option<Label> {
    let failing = |required| Label::wrong(tag).requiring(required);
    Some(match tag {
        "main" | "accepted" => Label::right(tag),
        "time-limit-exceeded-or-accepted" => Label::right(tag).permitting(TOO_COSTLY),
        "wrong-answer" | "presentation-error" => failing(WRONG),
        "time-limit-exceeded" => failing(TOO_SLOW),
        "memory-limit-exceeded" => failing(&[Verdict::MemoryLimit]),
        "time-limit-exceeded-or-memory-limit-exceeded" => failing(TOO_COSTLY),
        "rejected" => failing(ANY_FAILURE),
        "failed" => failing(&[Verdict::CheckerFailure]).permitting(ANY_FAILURE),
        _ => return None,
    })
}

/// Returns its place among them.
fn add_list(lists: &mut Vec<Vec<String>>, list: Vec<String>) -> usize {
    lists.iter().position(|known| *known == list).unwrap_or_else(|| {
        lists.push(list);
        lists.len() - 1
    })
}

struct Reader<'a> {
    root: &'a Path,
    problem: Node<'a, 'a>,
    events: &'a Events,
    package: Definition,
    setter: Setter,
    /// The validators' arguments for each group of tests.
    groups: Vec<Vec<String>>,
}

impl Reader<'_> {
    fn source(&self, node: Node<'_, '_>) -> Option<PathBuf> {
        Some(self.root.join(all(node, "source").first()?.attribute("path")?))
    }

    fn sources(&self, path: &str) -> Vec<PathBuf> {
        all(self.problem, path).into_iter().filter_map(|node| self.source(node)).collect()
    }

    /// The generator and the arguments of a test that one prints.
    fn command(&self, test: Node<'_, '_>) -> Option<(PathBuf, Vec<String>)> {
        let line = test.attribute("cmd").filter(|_| !test.has_attribute("from-file"))?;
        let words = shlex::split(line)?;
        let (name, arguments) = words.split_first()?;
        let is_named = |path: &PathBuf| path.file_stem().is_some_and(|stem| stem == name.as_str());
        let generator = self.sources("files/executables/executable").into_iter().find(is_named)?;
        Some((generator, arguments.to_vec()))
    }

    fn add_generator(&mut self, path: PathBuf, arguments: Vec<String>) {
        // A bare flag at the end would take the seed for its value.
        let is_bare_flag = |word: &String| {
            word.starts_with('-') && !word.contains('=') && word.parse::<f64>().is_err()
        };
        if arguments.last().is_some_and(is_bare_flag) {
            return;
        }
        match self.setter.generators.iter_mut().find(|known| known.path == path) {
            Some(known) => _ = add_list(&mut known.argument_lists, arguments),
            None => self.setter.generators.push(Helper { path, argument_lists: vec![arguments] }),
        }
    }

    fn add_tests(&mut self, testset: Node<'_, '_>) -> Result<()> {
        let name = testset.attribute("name").unwrap_or("tests");
        for (test, number) in all(testset, "tests/test").into_iter().zip(1..) {
            let path = |tag: &str| Some(self.root.join(filled(text(testset, tag)?, number)?));
            let input = path("input-path-pattern").context("its input-path-pattern has no %d")?;
            let answer = path("answer-path-pattern");
            let group = test.attribute("group").into_iter().flat_map(|group| ["--group", group]);
            let group = add_list(
                &mut self.groups,
                ["--testset", name].into_iter().chain(group).map(str::to_owned).collect(),
            );
            self.setter.group_of.insert(input.clone(), group);
            let command = self.command(test);
            if input.is_file() {
                self.package.samples.push(StoredCase::test(input, answer));
            } else if let Some((generator, arguments)) = command.clone() {
                self.setter.unmade_tests.push(UnmadeTest { name: input, generator, arguments });
            } else {
                let message = format!(
                    "{} is left out: the file is missing, and no generator prints it",
                    input.display()
                );
                self.events.warn(WarningKind::Skipped, message);
            }
            if let Some((generator, arguments)) = command {
                self.add_generator(generator, arguments);
            }
        }
        Ok(())
    }

    fn add_solutions(&mut self) -> Result<()> {
        for solution in all(self.problem, "assets/solutions/solution") {
            let (Some(path), Some(tag)) = (self.source(solution), solution.attribute("tag")) else {
                bail!("a solution has no source or no tag")
            };
            let kind = all(solution, "source")[0].attribute("type").unwrap_or("");
            let is_python_2 = ["python.2", "python.pypy2"].contains(&kind);
            let Some(label) = label(tag).filter(|_| !is_python_2) else {
                self.package.left_out.push(format!(
                    "{} is left out: {tag} in {kind} is not supported",
                    path.display()
                ));
                continue;
            };
            if kind.contains("pypy") {
                self.setter.on_pypy.push(path.clone());
            }
            self.package.solutions.push(Labelled { path, label });
        }
        let order = |Labelled { label, .. }: &Labelled| {
            (label.name != "main", !label.sets_time_limit, !label.is_right)
        };
        self.package.solutions.sort_by_key(order);
        Ok(())
    }

    /// Resources that are compiled with each solution.
    fn graders(&self) -> Vec<PathBuf> {
        let is_of_solutions = |file: &Node<'_, '_>| {
            all(*file, "assets/asset")
                .iter()
                .any(|asset| asset.attribute("name") == Some("solution"))
        };
        let files = all(self.problem, "files/resources/file").into_iter().filter(is_of_solutions);
        files.filter_map(|file| Some(self.root.join(file.attribute("path")?))).collect()
    }

    fn read(mut self) -> Result<(Definition, Setter, Settings)> {
        let judging = *all(self.problem, "judging").first().context("it has no judging element")?;
        ensure!(
            judging.attribute("run-count").is_none_or(|count| count == "1"),
            "this is a multi-pass problem, and those are not supported"
        );
        let testsets = all(judging, "testset");
        let main = testsets.iter().find(|testset| testset.attribute("name") == Some("tests"));
        let main = *main.context("it has no testset named tests")?;
        let limit = |tag: &str| {
            let number = text(main, tag).map(str::parse::<u64>).transpose();
            anyhow::Ok(
                number
                    .with_context(|| format!("its {tag} is no whole number"))?
                    .filter(|&number| number > 0),
            )
        };
        self.package.limits.time = limit("time-limit")?.map(Duration::from_millis);
        self.package.limits.memory = limit("memory-limit")?;
        (self.setter.converts_line_ends, self.setter.has_main_solution) = (true, true);
        self.package.overlay.graders = self.graders();
        testsets.into_iter().try_for_each(|testset| self.add_tests(testset))?;
        self.add_solutions()?;

        let generators = &mut self.setter.generators;
        generators.sort_by_key(|generator| std::cmp::Reverse(generator.argument_lists.len()));
        for unused in generators.split_off(generators.len().min(MOST_GENERATORS)) {
            self.events.note(format!(
                "{} makes no new cases, since others make more of the tests",
                unused.path.display()
            ));
        }
        let validators = self.sources("assets/validators/validator").into_iter();
        self.setter.validators =
            validators.map(|path| Helper { path, argument_lists: self.groups.clone() }).collect();
        let file = |key: &str| {
            judging
                .attribute(key)
                .filter(|name| !["", "stdin", "stdout"].contains(name))
                .map(str::to_owned)
        };
        let settings = Settings {
            checker: self.sources("assets/checker").pop(),
            interactor: self.sources("assets/interactor").pop(),
            input_file: file("input-file"),
            output_file: file("output-file"),
            include: vec![self.root.join("files")],
            ..Settings::default()
        };
        Ok((self.package, self.setter, settings))
    }
}

/// Its paths start with `root`.
pub fn read(root: &Path, events: &Events) -> Result<(Definition, Setter, Settings)> {
    parse_file(&root.join(MARKER), |text| {
        let document = Document::parse(text)?;
        let (package, setter, groups) = Default::default();
        Reader { root, problem: document.root_element(), events, package, setter, groups }.read()
    })
}
