//! What a statement says about how a solution is run and judged.

use std::time::Duration;

use super::notation::plain;
use super::pattern::re;
use super::sections::Sections;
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
    pub input_file: Option<String>,
    pub output_file: Option<String>,
}

fn tolerance(sentence: &str) -> Option<f64> {
    let power =
        re!(r"\b10 ?\^? ?\(?- ?(\d\d?)|\b1[eE]-(\d\d?)\b|\b(0\.0*[1-9])\b").captures(sentence)?;
    power
        .get(3)
        .map_or_else(
            || format!("1e-{}", power.get(1).or(power.get(2)).map_or("", |it| it.as_str())),
            |it| it.as_str().to_owned(),
        )
        .parse()
        .ok()
}

pub fn read(text: &str, sections: &Sections) -> Judging {
    let start = |text: &str| text[..text.floor_char_boundary(20_000)].to_owned();
    let (text, output) = (start(text), plain(&start(&sections.output)));
    let amount = |pattern: &regex_lite::Regex| {
        let found = pattern.captures(&text)?;
        Some((
            found[1].parse::<f64>().ok().filter(|it| (0.01..1e6).contains(it))?,
            found[2].to_lowercase(),
        ))
    };
    let time = amount(re!(
        r"(?i)(?:time limit|時間制限|시간 제한)[^\d]{0,90}?(\d+(?:\.\d+)?) ?(ms|milli|s|秒|초)"
    ));
    let memory = amount(re!(
        r"(?i)(?:memory limit|メモリ制限|메모리 제한)(?:[^\d]|\d+(?:\.\d+)? ?초){0,90}?(\d+) ?(mb|mib|mega|gb|gib|giga)"
    ));
    let file = |pattern: &regex_lite::Regex| Some(pattern.captures(&text)?[1].to_owned());
    let sentences = || output.lines().flat_map(super::prose::sentences);
    let error = sentences()
        .filter(|it| re!("(?i)error|precision|誤差|오차").is_match(it))
        .find_map(|it| Some((it, tolerance(it)?)));
    let kinds = [re!("(?i)absolute|絶対|절대"), re!("(?i)relative|相対|상대")]
        .map(|kind| error.is_some_and(|it| kind.is_match(it.0)));
    let several = re!(
        r"(?i)\b(print|output|return|find) any\b|\bany (one )?of (them|these|those)\b|\bany (valid|correct|such|suitable) |\bin any order\b|どれを出力|いずれを出力|아무거나|아무 것이나"
    );
    let is_about_case = |it: &str| {
        re!(r"(?i)any (letter )?case|case[- ]insensitive|(upper|lower) ?(case)? or (upper|lower)")
            .is_match(it)
    };
    Judging {
        time_limit: time.map(|(amount, unit)| {
            Duration::from_secs_f64(amount / if unit.starts_with('m') { 1e3 } else { 1.0 })
        }),
        memory_limit: memory.map(|(amount, unit)| {
            amount as u64 * MEGABYTE * if unit.starts_with('g') { 1_024 } else { 1 }
        }),
        ignores_case: sentences().any(|it| is_about_case(it) && !it.contains("not ")),
        absolute_error: error.filter(|_| kinds[0] || !kinds[1]).map(|it| it.1),
        relative_error: error.filter(|_| kinds[1] || !kinds[0]).map(|it| it.1),
        allows_any: sentences()
            .find(|it| several.is_match(it) && !is_about_case(it))
            .map(super::notation::shown),
        input_file: file(re!(r"INPUT FORMAT \(file ([\w.-]+)\)")),
        output_file: file(re!(r"OUTPUT FORMAT \(file ([\w.-]+)\)")),
    }
}

impl Judging {
    /// As the keys of `problem.toml`, which are also flags.
    pub fn settings(&self) -> Vec<(&'static str, String)> {
        let errors = match (self.absolute_error, self.relative_error) {
            (Some(error), Some(_)) => Some(("eps", error)),
            (absolute, relative) => {
                absolute.map(|it| ("abs-eps", it)).or(relative.map(|it| ("rel-eps", it)))
            }
        };
        let all = [
            self.time_limit.map(|it| ("time-limit", format!("\"{}ms\"", it.as_millis()))),
            self.memory_limit.map(|it| ("memory-limit", format!("\"{}M\"", it / MEGABYTE))),
            self.ignores_case.then(|| ("ignore-case", "true".to_owned())),
            errors.map(|(key, error)| (key, format!("{error:e}"))),
            self.input_file.as_ref().map(|it| ("input-file", format!("\"{it}\""))),
            self.output_file.as_ref().map(|it| ("output-file", format!("\"{it}\""))),
        ];
        all.into_iter().flatten().collect()
    }
}
