//! What a statement says about how a solution is run and judged.

use std::time::Duration;

use regex_lite::Regex;

use super::answers::stated;
use super::page::{Line, Sections, names_time_limit, re};
use crate::program::{MEGABYTE, OnlineJudge};
use crate::self_check::Stated;

#[derive(Default)]
pub struct Judging {
    pub judge: Option<OnlineJudge>,
    pub stated: Stated,
    pub time_limit: Option<Duration>,
    pub memory_limit: Option<u64>,
    pub ignores_case: bool,
    pub absolute_error: Option<f64>,
    pub relative_error: Option<f64>,
    /// The sentence that allows several answers.
    pub allows_any: Option<String>,
    /// Nothing in the output section says in which order its values stand.
    pub leaves_order_open: bool,
    /// The page names a time limit, or a memory limit, whose amount could not be read.
    pub has_unread_limits: [bool; 2],
    pub is_interactive: bool,
    pub input_file: Option<String>,
    pub output_file: Option<String>,
}

fn tolerance(sentence: &str) -> Option<f64> {
    // Older pages of Codeforces put blanks on both sides of an exponent's sign.
    let found = re!(r"\b(?:10[ ^({]*[-–] *|1[eE]-)(\d\d?)|\b(0\.0*[1-9])\b").captures(sentence)?;
    found
        .get(1)
        .map_or_else(|| found[2].to_owned(), |power| format!("1e-{}", power.as_str()))
        .parse()
        .ok()
}

fn is_about_case(sentence: &str) -> bool {
    let phrase = re!(
        r"(?i)\b(print|output|answer|letter|word|string)\w* .*\bany (letter )?case|case[- ]insensitive|\byEs\b.*(accepted|recognized)|(upper|lower) ?(case)? or (in )?(upper|lower)"
    );
    phrase.is_match(sentence) && (!sentence.contains("not ") || sentence.contains("not matter"))
}

/// Wherever it stands, such a sentence asks for one of several answers.
fn asks_for_any(sentence: &str) -> bool {
    let phrase = re!(
        r"(?ix)\b(print|output|return|find|report|provide|construct|display|restore|give|show)(\ out|\ you)?\ (any\b|an\ (example|arbitrary)\b
            |(one|some|a)\ (such|way|possible\ (answer|solution|way)|valid|example|solution)\b|one\ of\ (them|these|those|the\ (possible|valid|optimal|correct|answers|solutions|ways)))
        |(\bnot|n.t|\bno)\ (have|need|required|necessary|asked)\ to\ (minimi|maximi)|(^|task\ is\ to\ )construct\ (a|an|such)\b
        |\b(several|multiple|many|more\ than\ one|two\ or\ more)\ (\w+\ ){0,2}(answers?|solutions?|outputs?)\b.*\b(any|either|whichever|arbitrar)"
    );
    let is_denied = re!(
        r"(?i)\bif it is (im)?possible to \w+ any|(not|n't|never) (print|output|find|give|show) any"
    )
    .is_match(sentence);
    phrase.is_match(sentence) && !is_denied
}

fn allows_any(sentence: &str) -> bool {
    let phrase = re!(
        r"(?ix)\bany\ (one\ )?of\ (them|these|those)\b|\bany\ (valid|correct|such|suitable|output|answer|solution)\b|[—–:-]\s?any\b
        |\bin\ (any|an\ arbitrary|arbitrary|whichever|either)\ order\b|\border\b[^.,]{0,40}\ (does\ not|doesn.t|do\ not|don.t)\ matter
        |\border\b[^.,]{0,40}\ is\ (not\ important|irrelevant|unimportant|arbitrary)|\b(several|multiple|more\ than\ one)\ (\w+\ )?(answers?|solutions?)\b[^,]*$
        |\bnot\ necessarily\ (sorted|in\b)|\bcongruent\ to\b|どれを出力|いずれを出力|아무거나|아무\ 것이나|любой|любое|任意一"
    );
    let is_of_the_task = re!(
        r"(?i)for any valid|produce any output|\b(ways to|may|can) (be )?(cho|tak|pick|visit|perform|use|do|appl)\w* [^.]*in any order"
    );
    let is_of_errors = tolerance(sentence).is_some() && !asks_for_any(sentence);
    (phrase.is_match(sentence) || asks_for_any(sentence))
        && !is_of_the_task.is_match(sentence)
        && !is_of_errors
}

/// The sentence asks for something that meets a condition, and nothing in the section singles one out.
fn leaves_a_choice(sentence: &str, output: &str) -> bool {
    let condition = re!(
        r"(?i)^\W*(then,? |otherwise,? )?(print|output) (some |[^,.]*\b(integers|numbers|an? (pair|sequence|string|permutation|array))\b.*\b(such that|satisfying|that satisf|at most \w+ (operations|moves|steps)))|\byou (print|output|choose)\b|\b(in your|the desired) \w+|(answer|solution) (always )?exists"
    );
    let choice = re!(
        r"(?i)minim|maxim|smallest|largest|least|greatest|lexicogr|is unique|only one|number of|modulo|sum of"
    );
    let is_a_question = re!(r"(?i)\byes\b.*\bno\b").is_match(sentence);
    condition.is_match(sentence) && !is_a_question && !choice.is_match(output)
}

/// The sentence asks for an example, such as moves or values within bounds, which is seldom the only one.
fn asks_for_an_example(sentence: &str, output: &str) -> bool {
    let example = re!(r"(?ix)\(\s*-?\d[^()]{0,12}[≤<]\ ?([a-hk-z]|[ij]\w)[^()]{0,25}[≤<]
        |(print|output)\ (such\ an?\b|an?\ (\w+\ )?program|the\ required\ (sequence|array|permutation|string))
        |if\ (you\ can|there\ (is|exists))\ [^.]*,\ (print|output)\ it\b|\bany\ \w+\ way|\byou\ used\b
        |\b(otherwise|if\ (it\ is\ )?possible),?\ [^.]{0,20}(print|output)\ (an\ extra\ )?(\w|\d+)\ (distinct\ |space-separated\ )*(lines|integers|numbers)
        |\b(describ(es?|ing)|represent(s|ing)?|description\ of)\ (\w+\ ){0,2}(operations?|moves?)\b");
    let is_settled =
        re!(r"(?i)lexicogr|is unique|only one|modulo|quer(y|ies)|answer to the q|creasing order");
    example.is_match(sentence)
        && !is_settled.is_match(output)
        && !sentence.contains("number of the")
}

/// The sentence that gives the tolerance, and its amount.
fn allowed_error<'a>(output: &'a str, story: &'a str) -> Option<(&'a str, f64)> {
    /// Beside a word such as "within", a larger number is part of the task.
    const LARGEST_UNNAMED: f64 = 0.01;
    let named = re!("(?i)error|誤差|오차");
    let hinted = re!(r"(?i)precision|within|accura|differ|toleran|(accepted|correct) if");
    let of_story = sentences_of(story)
        .filter(|sentence| re!("(?i)(absolute|relative) (error|precision)").is_match(sentence));
    sentences_of(output).chain(of_story).find_map(|sentence| {
        let error = tolerance(sentence)?;
        let is_meant =
            named.is_match(sentence) || hinted.is_match(sentence) && error <= LARGEST_UNNAMED;
        is_meant.then_some((sentence, error))
    })
}

/// The time limit and the memory limit.
fn limits(text: &str) -> (Option<Duration>, Option<u64>) {
    let text = re!(r"(\d),(\d{3})\b").replace_all(text, "$1$2");
    let amount = |pattern: &Regex| {
        let found = pattern.captures(&text)?;
        let amount = found[1].parse::<f64>().ok().filter(|amount| (0.01..1e7).contains(amount))?;
        Some((amount, found[2].to_lowercase().chars().next()?))
    };
    let time = amount(re!(
        r"(?i)(?:time limit|時間制限|시간 제한)[^\d]{0,90}?(\d+(?:\.\d+)?) ?(ms|milli|s|秒|초)"
    ));
    let memory = amount(re!(
        r"(?i)(?:memory limit|メモリ制限|메모리 제한)(?:[^\d]|\d+(?:\.\d+)? ?초){0,90}?(\d+(?:\.\d+)?) ?([kmg]i?b|kilo|mega|giga)"
    ));
    let seconds = time.map(|(amount, unit)| if unit == 'm' { amount / 1e3 } else { amount });
    let megabytes = memory.map(|(amount, unit)| match unit {
        'k' => (amount / 1024.0).ceil(),
        'g' => amount * 1024.0,
        _ => amount,
    });
    (seconds.map(Duration::from_secs_f64), megabytes.map(|amount| amount as u64 * MEGABYTE))
}

/// A note on a sample may say that another output is right too.
fn accepts_another(sentence: &str) -> bool {
    let phrase = re!(
        r"(?ix)\b(also|too)\ (be\ )?(accepted|(considered\ )?correct\W*$|an?\ (valid|correct|acceptable)\ (answer|output|solution))
        |\b(other|multiple|several)\ (\w+\ )?(outputs|answers)\b.*\b(accepted|correct|valid|possible)"
    );
    phrase.is_match(sentence)
}

/// Each site has its own words for the limits, or for the input. They outlast any way of copying the page.
fn site(sections: &Sections) -> Option<OnlineJudge> {
    let (limits, headings) = (&sections.limits, sections.headings.join("\n"));
    let input = String::from_iter(sections.input.iter().map(Line::text));
    // Baekjoon has other judges' problems too, so it goes first.
    let signs = [
        (OnlineJudge::Boj, re!("시간 제한"), limits),
        (
            OnlineJudge::Codeforces,
            re!("(?i)time limit per test|ограничение по времени на тест"),
            &sections.text,
        ),
        (OnlineJudge::Atcoder, re!(r"Time Limit: [\d.]+ sec / Memory Limit|実行時間制限"), limits),
        (
            OnlineJudge::Atcoder,
            re!("given from Standard Input in the following format|標準入力から与えられ"),
            &input,
        ),
        (OnlineJudge::Usaco, re!(r"INPUT FORMAT \((file|input arrives|pipe)"), &headings),
        (OnlineJudge::Kattis, re!("CPU Time limit"), limits),
        (OnlineJudge::Cses, re!(r"Time limit:\W* \d+\.\d\d s\b"), limits),
    ];
    signs.into_iter().find(|(_, sign, text)| sign.is_match(text)).map(|(judge, ..)| judge)
}

pub(super) fn sentences_of(text: &str) -> impl Iterator<Item = &str> {
    text.lines().flat_map(|line| line.split_inclusive(". ")).map(str::trim)
}

impl Judging {
    pub(super) fn new(sections: &Sections) -> Self {
        let lines = sections
            .story
            .iter()
            .chain(&sections.constraints)
            .chain(&sections.output)
            .map(Line::text);
        let text = lines.chain(sections.headings.clone()).collect::<Vec<_>>().join("\n");
        let (time_limit, memory_limit) = limits(&sections.limits);
        let file =
            |pattern: &Regex| Some(pattern.captures(&sections.headings.join("\n"))?[1].to_owned());
        let [output, story] = [&sections.output, &sections.story]
            .map(|lines| String::from_iter(lines.iter().map(|line| line.text() + "\n")));
        let error = allowed_error(&output, &story);
        let [is_absolute, is_relative] =
            [re!("(?i)absolute|絶対|절대"), re!("(?i)relative|相対|상대")]
                .map(|kind| error.is_some_and(|(sentence, _)| kind.is_match(sentence)));
        let error = error.map(|(_, error)| error);
        let of_notes = sentences_of(&sections.text)
            .filter(|sentence| error.is_none() && accepts_another(sentence));
        let of_story = sentences_of(&story)
            .filter(|sentence| *sentence != sections.title && asks_for_any(sentence));
        let mut several = sentences_of(&output)
            .filter(|sentence| {
                allows_any(sentence)
                    || leaves_a_choice(sentence, &output)
                    || asks_for_an_example(sentence, &output)
            })
            .chain(of_story)
            .chain(of_notes);
        let order = re!(
            r"(?i)order|sort|[ie]n?creas|scend|lexicogr|th\b|first|second|then|and\b|each|respectively|after|final|result|array|sequence|string|permutation|grid|matrix|[_…]"
        );
        let mentions_memory = sections.limits.lines().any(|line| {
            line.to_lowercase().starts_with("memory limit") && !line.contains("exceeded")
        });
        Self {
            judge: site(sections),
            stated: stated(&story, &output, &sections.samples),
            leaves_order_open: !output.trim().is_empty() && output.is_ascii() && !order.is_match(&output),
            has_unread_limits: [
                time_limit.is_none() && sections.limits.lines().any(names_time_limit),
                memory_limit.is_none() && mentions_memory,
            ],
            time_limit,
            memory_limit,
            ignores_case: sentences_of(&output).any(is_about_case),
            absolute_error: if is_absolute || !is_relative { error } else { None },
            relative_error: if is_relative || !is_absolute { error } else { None },
            allows_any: several.find(|sentence| !is_about_case(sentence)).map(str::to_owned),
            is_interactive: re!(r"(?im)this (problem |task )?is (an )?interactive|^\W*(sample )?interaction( protocol)?\W*\d*$|インタラクティブ").is_match(&text),
            input_file: file(re!(r"INPUT FORMAT \(file ([\w.-]+)\)")),
            output_file: file(re!(r"OUTPUT FORMAT \(file ([\w.-]+)\)")),
        }
    }

    /// As the keys of `problem.toml`, which are also flags.
    pub fn settings(&self) -> Vec<(&'static str, String)> {
        let error = match (self.absolute_error, self.relative_error) {
            (Some(error), Some(_)) => Some(("eps", error)),
            (Some(error), None) => Some(("abs-eps", error)),
            (None, relative) => relative.map(|error| ("rel-eps", error)),
        };
        let all = [
            self.judge.map(|judge| ("judge", format!("\"{judge}\""))),
            self.time_limit.map(|limit| ("time-limit", format!("\"{}ms\"", limit.as_millis()))),
            self.memory_limit.map(|limit| ("memory-limit", format!("\"{}M\"", limit / MEGABYTE))),
            self.ignores_case.then(|| ("ignore-case", "true".to_owned())),
            error.map(|(key, error)| (key, format!("{error:e}"))),
            self.input_file.as_ref().map(|name| ("input-file", format!("\"{name}\""))),
            self.output_file.as_ref().map(|name| ("output-file", format!("\"{name}\""))),
        ];
        all.into_iter().flatten().collect()
    }
}
