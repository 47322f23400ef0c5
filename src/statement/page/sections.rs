//! Cuts a statement at its headings, and takes out its samples.

use anyhow::{Result, ensure};

use super::{Line, Style, re};
use crate::input::is_garbled;

/// Of the input section and the constraints together, which are read word by word.
const LONGEST_DESCRIPTION: usize = 16 << 10;
const MOST_LIMITS: usize = 4;
/// A table may have all its titles before its values.
const LINES_OF_A_LIMIT: usize = 16;
const LONGEST_PROSE: usize = 128 << 10;

#[derive(Default)]
pub struct Sections {
    /// Without the problem's letter. Empty if none is found.
    pub title: String,
    /// Also the header, and notes.
    pub story: Vec<Line>,
    pub constraints: Vec<Line>,
    pub input: Vec<Line>,
    pub output: Vec<Line>,
    pub samples: Vec<Sample>,
    pub headings: Vec<String>,
    /// A heading for examples has yielded no sample, or one without its answer.
    pub has_lost_samples: bool,
    /// The lines around each mention of a limit, wherever on the page it is.
    pub limits: String,
    /// The whole page, as plain text.
    pub text: String,
    /// Its formulas come from their source, so that none has lost anything.
    pub(super) is_typeset: bool,
    /// A typesetter has left its marks in the copied text.
    pub(super) has_marks: bool,
}

#[derive(Clone, Default)]
pub struct Sample {
    pub input: String,
    pub answer: Option<String>,
    /// Nothing shows where the answer ends and an explanation begins.
    pub is_open_ended: bool,
    /// Nothing shows where the input ends, so `input` holds the answer too.
    pub is_joined: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Heading {
    Statement,
    Constraints,
    Input,
    Output,
    Examples,
    SampleInput,
    SampleOutput,
    /// The titles of both columns of a table.
    SampleTable,
    Notes,
    /// Their limits are not the problem's.
    Subtasks,
}

#[rustfmt::skip]
const TITLES: &[(Heading, &str)] = &[
    (Heading::Statement, "problem statement|statement|problem|description|task|문제|問題文|题目描述"),
    (Heading::Constraints, "constraints|constraint|limits|input constraints|제한|제약 조건|制約|数据范围|数据规模与约定"),
    (Heading::Input, "input|inputs|the input|input format|input specification|input description|입력|입력 형식|入力|输入|输入格式|входные данные"),
    (Heading::Output, "output|outputs|the output|output format|output specification|output description|출력|출력 형식|出力|输出|输出格式|выходные данные"),
    (Heading::Examples, "example|examples|sample|samples|sample test|sample tests|输入输出样例|样例|пример|примеры"),
    (Heading::SampleInput, "sample input|example input|input example|예제 입력|入力例|样例输入|输入样例"),
    (Heading::SampleOutput, "sample output|example output|output example|output for sample input|output for the sample input|예제 출력|出力例|样例输出|输出样例"),
    (Heading::SampleTable, "sample input sample output|input output|standard input standard output|stdin stdout"),
    (Heading::Notes, "note|notes|explanation|hint|hints|interaction|input and output|sample interaction|힌트|노트|提示|说明/提示|примечание"),
    (Heading::Subtasks, "scoring|subtask|subtasks|partial score|partial scores|grading|서브태스크|部分点"),
];

/// What a heading means depends on those before it.
#[derive(Default)]
pub struct Outliner {
    has_input: bool,
    is_in_examples: bool,
}

impl Outliner {
    /// With the text that follows it on its line.
    pub fn heading<'a>(&mut self, line: &'a str, next: &str) -> Option<(Heading, &'a str)> {
        let (title, rest) = line.split_once([':', '：']).unwrap_or((line, ""));
        if title.len() > 120 || !title.contains(char::is_alphabetic) {
            return None;
        }
        let lower = title.to_lowercase();
        let words = re!(r"\(.*\)|copy|복사|[\d#*_=【】\[\]-]").replace_all(&lower, " ");
        let words = words.split_whitespace().collect::<Vec<_>>().join(" ");
        let &(heading, _) =
            TITLES.iter().find(|(_, titles)| titles.split('|').any(|known| known == words))?;
        let rest = rest.trim_matches([' ', '*', '\t']);
        // Only USACO's headings run on. "Note: …" is a sentence, and "input", "standard input" a header.
        let runs_on =
            title.contains("FORMAT") || matches!(heading, Heading::Constraints | Heading::Subtasks);
        let is_header =
            re!(r"^\s*(standard (in|out)put|std(in|out)|\w+\.(txt|in|out))\s*$").is_match(next);
        if !rest.is_empty() && !runs_on || is_header {
            return None;
        }
        let heading = match heading {
            Heading::Input if self.is_in_examples => Heading::SampleInput,
            Heading::Output if self.is_in_examples => Heading::SampleOutput,
            Heading::Examples if !self.has_input => Heading::Notes,
            Heading::SampleTable if !self.has_input => return None,
            other => other,
        };
        self.has_input =
            heading == Heading::Input || self.has_input && heading != Heading::Statement;
        self.is_in_examples = heading == Heading::Examples || self.has_input && self.is_in_examples;
        Some((heading, rest))
    }
}

impl Sections {
    pub fn parts_mut(&mut self) -> [&mut Vec<Line>; 4] {
        [&mut self.story, &mut self.constraints, &mut self.input, &mut self.output]
    }
}

fn as_text(lines: &[Line]) -> String {
    // Only a code block shows which spaces are the sample's own.
    if lines.iter().all(|line| line.is_verbatim) {
        let text = String::from_iter(lines.iter().map(|line| line.text() + "\n"));
        let start = text.find(|sign: char| !sign.is_whitespace()).unwrap_or(0);
        let start = text[..start].rfind('\n').map_or(0, |blank| blank + 1);
        let last = text.trim_end().len().max(start);
        let end = text[last..].find('\n').map_or(last, |spaces| last + spaces);
        return text[start..end].replace('\u{a0}', " ") + "\n";
    }
    let lines: Vec<String> = lines.iter().map(|line| line.text().trim().to_owned()).collect();
    let text = lines.join("\n");
    let text = text.trim_start();
    let text =
        ["Copy\n", "복사\n"].iter().find_map(|button| text.strip_prefix(button)).unwrap_or(text);
    text.trim().to_owned() + "\n"
}

/// The code blocks under a sample's heading, or else its lines up to the first sentence. Then the explanation.
fn blocks(lines: &[Line], is_answer: bool) -> (Vec<String>, &[Line]) {
    if let Some(last) = lines.iter().rposition(|line| line.is_verbatim) {
        let runs = lines[..=last].split(|line| !line.is_verbatim).filter(|run| !run.is_empty());
        return (runs.map(as_text).collect(), &lines[last + 1..]);
    }
    let is_data = |line: &Line| !line.is_blank() && line.text().trim() != "Copy";
    let second = lines.iter().position(is_data).map_or(lines.len(), |first| first + 1);
    let is_sentence = |line: &Line| {
        re!(r"[A-Za-z]{2},? [a-z]+ .*[a-z.:] ?$|^[A-Z][a-z]*,? ([a-z]+ )*$|^Explanation|[。다]\.?$")
            .is_match(&line.text())
    };
    let end = lines[second..].iter().position(|line| is_answer && is_sentence(line));
    let (data, explanation) = lines.split_at(end.map_or(lines.len(), |end| second + end));
    (vec![as_text(data)], explanation)
}

/// The parts are each heading with the lines under it.
fn gather(parts: Vec<(Heading, Vec<Line>)>, sections: &mut Sections) {
    let mut answered = 0;
    let mut rest =
        parts.iter().map(|(heading, _)| *heading).skip_while(|heading| *heading != Heading::Input);
    let has_examples = rest.any(|heading| {
        matches!(heading, Heading::Examples | Heading::SampleInput | Heading::SampleTable)
    });
    let nexts =
        Vec::from_iter(parts.iter().skip(1).map(|(heading, _)| Some(*heading)).chain([None]));
    for ((heading, lines), next) in parts.into_iter().zip(nexts) {
        let is_answer = heading == Heading::SampleOutput;
        match heading {
            // The same statement follows in another language.
            Heading::Statement if !sections.input.is_empty() => {
                (sections.constraints, sections.input, sections.output) = Default::default();
                (sections.samples, answered) = (Vec::new(), 0);
                sections.story.extend(lines);
            }
            Heading::Statement | Heading::Notes => sections.story.extend(lines),
            Heading::Constraints => sections.constraints.extend(lines),
            Heading::Input => sections.input.extend(lines),
            Heading::Output => sections.output.extend(lines),
            Heading::Subtasks | Heading::Examples => {}
            Heading::SampleInput | Heading::SampleTable | Heading::SampleOutput => {
                let (mut blocks, explanation) =
                    blocks(&lines, is_answer && next != Some(Heading::Notes));
                let guarantees = explanation
                    .iter()
                    .filter(|line| re!("(?i)guaranteed|may assume").is_match(&line.text()));
                sections.story.extend(guarantees.cloned());
                if !is_answer {
                    let is_joined = heading == Heading::SampleTable;
                    let input = blocks.remove(0);
                    let input = if is_joined { input.replace('\t', "\n") } else { input };
                    sections.samples.push(Sample { input, is_joined, ..Sample::default() });
                } else if let Some(sample) = sections.samples.get_mut(answered) {
                    // Some pages have both headings before both blocks.
                    if sample.input.trim().is_empty() && blocks.len() > 1 {
                        sample.input = blocks.remove(0);
                    }
                    let is_plain = explanation.is_empty()
                        && (blocks[0].trim().lines().count() == 1 || next == Some(Heading::Notes));
                    sample.is_open_ended = !is_plain && !lines.iter().any(|line| line.is_verbatim);
                    sample.answer = Some(blocks.remove(0));
                    answered += 1;
                }
            }
        }
    }
    sections.samples.retain(|sample| !sample.input.trim().is_empty());
    let lacks_answer =
        sections.samples.iter().any(|sample| sample.answer.is_none() && !sample.is_joined);
    sections.has_lost_samples = has_examples && sections.samples.is_empty() || lacks_answer;
}

pub fn split(lines: Vec<Line>) -> Result<Sections> {
    let (mut sections, mut outliner) = (Sections::default(), Outliner::default());
    let texts: Vec<String> = lines.iter().map(Line::text).collect();
    // Some copies put an empty line after every line of the page.
    let is_double_spaced = lines.windows(2).all(|pair| pair.iter().any(Line::is_blank))
        && !lines.iter().any(|line| line.is_verbatim)
        && !texts.iter().any(|text| re!("(?i)(empty|blank) line").is_match(text));
    let mut parts = vec![(Heading::Notes, Vec::new())];
    for (at, line) in lines.into_iter().enumerate() {
        let (last, text) = (parts.len() - 1, &texts[at]);
        let next = texts[at + 1..].iter().take(2).find(|next| !next.trim().is_empty());
        // Some judges put both parts of an example in one block.
        let may_be_heading =
            !line.is_verbatim || outliner.is_in_examples && text.trim_end().ends_with(':');
        match may_be_heading
            .then(|| outliner.heading(text, next.map_or("", String::as_str)))
            .flatten()
        {
            Some((heading, rest)) => {
                sections.headings.push(text.clone());
                parts.push((heading, vec![Line::of_prose(rest)]));
            }
            None if line.is_blank()
                && !line.is_verbatim
                && at > 1
                && texts[at - 2..at].concat().is_empty() => {}
            None => parts[last].1.push(line),
        }
    }
    let limits = texts.iter().filter(|text| re!(r"(?i)^\s*time limit( per test|:)").is_match(text));
    ensure!(limits.count() < 2, super::SEVERAL);
    let mentions = (0..texts.len())
        .filter(|&at| re!("(?i)(time|memory) limit|制限|제한").is_match(&texts[at]));
    let around =
        mentions.take(MOST_LIMITS).flat_map(|at| texts[at..].iter().take(LINES_OF_A_LIMIT));
    sections.limits =
        around.flat_map(|text| [&text[..text.floor_char_boundary(200)], "\n"]).collect();
    sections.title =
        super::extent::title(&texts[..parts[0].1.len()]).unwrap_or_default().to_owned();
    gather(parts, &mut sections);
    if is_double_spaced {
        for sample in &mut sections.samples {
            sample.input = sample.input.replace("\n\n", "\n");
        }
    }
    let lengths = sections
        .parts_mut()
        .map(|part| part.iter().map(|line| line.text().trim().len()).sum::<usize>());
    ensure!(
        lengths[1] + lengths[2] <= LONGEST_DESCRIPTION,
        "its input section and constraints are over 16 KiB; is the heading after them missing?"
    );
    ensure!(
        lengths.iter().sum::<usize>() <= LONGEST_PROSE,
        "apart from its samples it has over 128 KiB of text; copy only the problem"
    );
    let described = || sections.input.iter().chain(&sections.constraints);
    let has_limit = |line: &&Line| line.text().contains(|sign: char| sign.is_ascii_digit());
    let mut telling = described().chain(sections.story.iter().filter(has_limit));
    ensure!(
        !telling.any(|line| is_garbled(&line.text())),
        "a sign among its limits cannot be read"
    );
    let has_formulas =
        described().flat_map(|line| &line.pieces).any(|piece| piece.style == Style::Formula);
    let has_source = described().any(|line| re!(r"\\le|\$.*\$ .*\\|_\{?\w").is_match(&line.text()));
    (sections.is_typeset, sections.has_marks) = (has_source, has_formulas);
    Ok(sections)
}
