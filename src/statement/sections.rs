//! Cuts a statement at its headings.

use super::pattern::re;

#[derive(Default)]
pub struct Sections {
    /// Everything that is none of the others.
    pub legend: String,
    pub constraints: String,
    pub input: String,
    pub output: String,
    pub samples: Vec<Sample>,
}

#[derive(Clone)]
pub struct Sample {
    pub input: String,
    pub answer: Option<String>,
}

#[derive(Clone, Copy, PartialEq)]
enum Heading {
    Legend,
    Constraints,
    Input,
    Output,
    Examples,
    SampleInput,
    SampleOutput,
    /// Explanations and subtasks, whose limits are not the problem's.
    Aside,
}

/// With the text that follows it on its line.
fn heading(line: &str) -> Option<(Heading, &str)> {
    let parts = re!(r"^[\s#*_=\-【\[]*([^:：(*#=】\]]{1,40}?)\s*(?:#\d+|\([^)]*\))?[\s*_=\-】\]]*(?:[:：][*\s]*(.*))?$").captures(line)?;
    let title = parts[1].to_lowercase();
    let title = re!(r"\s*(\d+)?\s*(copy|복사)?$").replace(&title, "");
    let kind = match title.as_ref() {
        "input"
        | "input format"
        | "input specification"
        | "input description"
        | "the input"
        | "inputs"
        | "입력"
        | "입력 형식"
        | "入力" => Heading::Input,
        "output"
        | "output format"
        | "output specification"
        | "output description"
        | "the output"
        | "outputs"
        | "출력"
        | "출력 형식"
        | "出力" => Heading::Output,
        "constraints" | "constraint" | "limits" | "input constraints" | "제한" | "제약 조건"
        | "制約" => Heading::Constraints,
        "example" | "examples" | "sample" | "samples" | "sample tests" | "sample test" => {
            Heading::Examples
        }
        "sample input" | "example input" | "input example" | "예제 입력" | "入力例" => {
            Heading::SampleInput
        }
        "sample output"
        | "example output"
        | "output example"
        | "output for the sample input"
        | "예제 출력"
        | "出力例" => Heading::SampleOutput,
        "problem statement" | "statement" | "problem" | "description" | "문제" | "問題文" => {
            Heading::Legend
        }
        "note" | "notes" | "explanation" | "scoring" | "subtasks" | "subtask" | "partial score"
        | "partial scores" | "hint" | "힌트" | "노트" | "서브태스크" | "部分点" => {
            Heading::Aside
        }
        _ => return None,
    };
    let rest = parts.get(2).map_or("", |rest| rest.as_str());
    // Only USACO's headings run on; "Note: …" is a sentence, and "input: standard input" a limit.
    let runs_on = parts[1].ends_with("FORMAT") || kind == Heading::Constraints;
    (rest.is_empty() || runs_on).then_some((kind, rest))
}

/// A code block if there is one. Otherwise an answer ends at the blank line before its explanation.
fn sample_text(lines: &[&str], is_answer: bool) -> String {
    let is_fence = |line: &&str| line.trim_start().starts_with("```");
    let is_noise = |line: &&str| ["", "Copy", "복사"].contains(&line.trim());
    let start = lines.iter().position(is_fence).map_or(0, |fence| fence + 1);
    let lines = lines[start..].iter().copied().skip_while(is_noise);
    let kept = lines
        .take_while(|line| !is_fence(line) && (start > 0 || !is_answer || !line.trim().is_empty()));
    kept.map(str::trim).collect::<Vec<_>>().join("\n").trim_end().to_owned() + "\n"
}

pub fn split(text: &str) -> Sections {
    let (mut parts, mut is_fenced, mut has_examples) =
        (vec![(Heading::Legend, Vec::new())], false, false);
    for line in text.lines() {
        is_fenced ^= line.matches("```").count() % 2 == 1;
        let has_input = parts.iter().rev().take(20).any(|(kind, lines)| {
            *kind == Heading::Input && lines.iter().any(|it: &&str| !it.trim().is_empty())
        });
        match Some(line).filter(|line| !is_fenced && line.len() < 400).and_then(heading) {
            Some((kind, rest)) => {
                has_examples |= kind == Heading::Examples && has_input;
                let kind = match kind {
                    Heading::Input if has_examples => Heading::SampleInput,
                    Heading::Output if has_examples => Heading::SampleOutput,
                    Heading::Examples | Heading::Aside if !has_input => Heading::Legend,
                    kind => kind,
                };
                parts.push((kind, vec![rest]));
            }
            None => parts.last_mut().into_iter().for_each(|part| part.1.push(line)),
        }
    }
    let mut sections = Sections::default();
    for (kind, lines) in parts {
        let section = match kind {
            Heading::Legend => &mut sections.legend,
            Heading::Constraints => &mut sections.constraints,
            Heading::Input => &mut sections.input,
            Heading::Output => &mut sections.output,
            Heading::SampleInput => {
                sections.samples.push(Sample { input: sample_text(&lines, false), answer: None });
                continue;
            }
            Heading::SampleOutput => {
                sections
                    .samples
                    .last_mut()
                    .into_iter()
                    .for_each(|it| it.answer = Some(sample_text(&lines, true)));
                continue;
            }
            Heading::Examples | Heading::Aside => continue,
        };
        section.extend(lines.iter().flat_map(|line| [*line, "\n"]));
    }
    sections.samples.retain(|sample| !sample.input.trim().is_empty());
    sections
}
