//! What a statement says about how a solution is run and judged.

use std::time::Duration;

use regex_lite::Regex;

use super::page::{Line, Sections, re};
use super::tokens::sentences;
use crate::program::MEGABYTE;

#[derive(Default)]
pub struct Judging {
    pub time_limit: Option<Duration>,
    pub memory_limit: Option<u64>,
    pub ignores_case: bool,
    pub absolute_error: Option<f64>,
    pub relative_error: Option<f64>,
    /// The sentence that allows several answers.
    pub allows_any: Option<String>,
    pub is_interactive: bool,
    pub input_file: Option<String>,
    pub output_file: Option<String>,
}

fn tolerance(sentence: &str) -> Option<f64> {
    let found =
        re!(r"\b(?:10 ?\^? ?[({]?- ?|1[eE]-)(\d\d?)|\b(0\.0*[1-9])\b").captures(sentence)?;
    found
        .get(1)
        .map_or_else(|| found[2].to_owned(), |power| format!("1e-{}", power.as_str()))
        .parse()
        .ok()
}

fn is_about_case(sentence: &str) -> bool {
    let phrase = re!(
        r"(?i)\b(print|output|answer|letter|word|string)\w* .*\bany (letter )?case|case[- ]insensitive|(upper|lower) ?(case)? or (in )?(upper|lower)"
    );
    phrase.is_match(sentence) && !sentence.contains("not ")
}

fn allows_any(sentence: &str) -> bool {
    let phrase = re!(
        r"(?i)\b(print|output|return|find) any\b|\bany (one )?of (them|these|those)\b|\bany (valid|correct|such|suitable) |\bin (any|an arbitrary|arbitrary) order\b|\border\b[^.,]{0,40} (does not|doesn.t|do not|don.t) matter|\border\b[^.,]{0,40} is (not important|irrelevant|unimportant|arbitrary)|どれを出力|いずれを出力|아무거나|아무 것이나"
    );
    let is_denied = re!(r"(?i)(not|n't|never) (print|output) any").is_match(sentence);
    phrase.is_match(sentence) && !is_denied && !is_about_case(sentence)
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
        let amount = |pattern: &Regex| {
            let found = pattern.captures(&sections.limits)?;
            let amount =
                found[1].parse::<f64>().ok().filter(|amount| (0.01..1e6).contains(amount))?;
            Some((amount, found[2].to_lowercase()))
        };
        let time = amount(re!(
            r"(?i)(?:time limit|時間制限|시간 제한)[^\d]{0,90}?(\d+(?:\.\d+)?) ?(ms|milli|s|秒|초)"
        ));
        let memory = amount(re!(
            r"(?i)(?:memory limit|メモリ制限|메모리 제한)(?:[^\d]|\d+(?:\.\d+)? ?초){0,90}?(\d+(?:\.\d+)?) ?(mb|mib|mega|gb|gib|giga)"
        ));
        let file =
            |pattern: &Regex| Some(pattern.captures(&sections.headings.join("\n"))?[1].to_owned());
        let output: Vec<String> =
            sections.output.iter().flat_map(sentences).map(|sentence| sentence.text).collect();
        let about_errors = output
            .iter()
            .filter(|sentence| re!("(?i)error|precision|誤差|오차").is_match(sentence));
        let error =
            about_errors.into_iter().find_map(|sentence| Some((sentence, tolerance(sentence)?)));
        let [is_absolute, is_relative] =
            [re!("(?i)absolute|絶対|절대"), re!("(?i)relative|相対|상대")]
                .map(|kind| error.is_some_and(|(sentence, _)| kind.is_match(sentence)));
        let error = error.map(|(_, error)| error);
        Self {
            time_limit: time.map(|(amount, unit)| Duration::from_secs_f64(if unit.starts_with('m') { amount / 1e3 } else { amount })),
            memory_limit: memory.map(|(amount, unit)| (if unit.starts_with('g') { amount * 1024.0 } else { amount }) as u64 * MEGABYTE),
            ignores_case: output.iter().any(|sentence| is_about_case(sentence)),
            absolute_error: if is_absolute || !is_relative { error } else { None },
            relative_error: if is_relative || !is_absolute { error } else { None },
            allows_any: output.iter().find(|sentence| allows_any(sentence)).cloned(),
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
