//! What tells one problem from another, and outlasts the mending of a typo or another copy of its page.

use serde::{Deserialize, Serialize};

use super::id;

/// Texts that are this few edits apart differ by a typo.
const TYPO_EDITS: usize = 2;
const LONGEST_TASK: usize = 80;
/// Two problems do not share a sample of this many characters by chance.
const TELLING_SAMPLE: usize = 24;
const MOST_SAMPLES: usize = 8;

/// Each part is empty where it is not known.
#[derive(Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Identity {
    /// Its letters and digits.
    pub title: String,
    /// The first letters of the output section's first sentence.
    task: String,
    /// The id of the statement's text, without its samples.
    prose: String,
    /// Each sample's id, and whether it is long enough to tell the problem.
    samples: Vec<(String, bool)>,
}

pub fn letters_of(text: &str) -> String {
    text.chars().filter(|sign| sign.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

fn sample_id(input: &[u8], answer: &[u8]) -> (String, bool) {
    let text = [input, b" = ", answer].concat();
    let words = Vec::from_iter(text.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty()));
    (id(&words.join(&b' ')), words.concat().len() > TELLING_SAMPLE)
}

fn differ_by_a_typo(one: &str, other: &str) -> bool {
    strsim::osa_distance(one, other) <= TYPO_EDITS
}

impl Identity {
    pub fn new<'a>(title: &str, samples: impl Iterator<Item = (&'a [u8], &'a [u8])>) -> Self {
        let samples = samples.take(MOST_SAMPLES).map(|(input, answer)| sample_id(input, answer));
        Self { title: letters_of(title), samples: samples.collect(), ..Self::default() }
    }

    pub fn with_text(self, prose: &str, output_section: &str) -> Self {
        let first_sentence = output_section.split(". ").next().unwrap_or_default();
        let task = letters_of(first_sentence).chars().take(LONGEST_TASK).collect();
        Self { task, prose: id(letters_of(prose).as_bytes()), ..self }
    }

    pub fn has_sample(&self, input: &[u8], answer: &[u8]) -> bool {
        self.samples.contains(&sample_id(input, answer))
    }

    /// Each part that both have is evidence for or against. A tie makes them two problems, since
    /// to put a problem's files away in error loses nothing, and to keep them accuses a right solution.
    pub fn is_same_problem(&self, other: &Self) -> bool {
        let evidence = [self.by_title(other), self.by_text(other), self.by_samples(other)];
        evidence == [0; 3] || evidence.iter().sum::<i32>() > 0
    }

    fn by_title(&self, other: &Self) -> i32 {
        let (ours, theirs) = (&self.title, &other.title);
        if ours.is_empty() || theirs.is_empty() {
            0
        } else if ours == theirs {
            3
        } else if differ_by_a_typo(ours, theirs) {
            // Parts I and II of a series differ as little.
            0
        } else {
            -2
        }
    }

    fn by_text(&self, other: &Self) -> i32 {
        if self.prose.is_empty() || other.prose.is_empty() {
            0
        } else if self.prose == other.prose {
            3
        } else if differ_by_a_typo(&self.task, &other.task) {
            1
        } else {
            -1
        }
    }

    fn by_samples(&self, other: &Self) -> i32 {
        let shared =
            Vec::from_iter(self.samples.iter().filter(|ours| other.samples.contains(ours)));
        match self.samples.len().min(other.samples.len()) {
            0 => 0,
            fewest if 2 * shared.len() < fewest => -2,
            _ if shared.iter().any(|(_, is_telling)| *is_telling) => 4,
            _ => 1,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Identity;

    const LONG: &str = "9\n100 200 300 400 500 600 700 800 900 = 7";

    /// Its title, its story, its output section and its sample.
    fn page([title, story, task, sample]: [&str; 4]) -> Identity {
        let sample =
            sample.split_once('=').map(|(input, answer)| (input.as_bytes(), answer.as_bytes()));
        let identity = Identity::new(title, sample.into_iter());
        if story.is_empty() { identity } else { identity.with_text(&[story, task].concat(), task) }
    }

    #[test]
    fn a_typo_another_copy_or_a_translation_is_the_same_problem() {
        let pairs = [
            (
                ["Sum", "Add thm.", "Print the sum.", "1 2=3"],
                ["Sum", "Add them.", "Print the sum.", "1  2 =3"],
            ),
            (["", "Add.", "Print teh sum.", ""], ["", "Add.", "Print the sum.", ""]),
            (["", "Add.", "Print the sum.", "1 2=4"], ["", "Add.", "Print the sum.", "1 2=3"]),
            (
                ["Lantrns", "Add.", "Print it.", "1=1"],
                ["Lanterns", "Add them.", "Print it.", "1=1"],
            ),
            (["Sum", "Add.", "Print the sum.", "1 2=3"], ["Sum", "", "", "5 5=10"]),
            (
                ["Sum", "Add.", "Print the sum.", LONG],
                ["Сумма", "Сложите.", "Выведите сумму.", LONG],
            ),
        ];
        for (one, other) in pairs {
            assert!(page(one).is_same_problem(&page(other)), "{one:?}");
        }
    }

    #[test]
    fn a_like_wording_or_a_tiny_sample_is_not_the_same_problem() {
        let pairs = [
            (
                ["Sum", "Solve.", "Print it.", "1 2 3=6"],
                ["Product", "Solve this.", "Print it.", "1 2 3=6"],
            ),
            (
                ["", "Solve.", "Print the sum.", "1 2 3=6"],
                ["", "Solve.", "Print the product.", "1 2 3=6"],
            ),
            (["", "Solve.", "Print the min.", "1 2=1"], ["", "Solve.", "Print the max.", "1 2=2"]),
            (
                ["Coins I", "Ordered.", "Print it.", "3=8"],
                ["Coins II", "Sorted.", "Print it.", "3=3"],
            ),
            (
                ["Game", "Ann moves.", "Print who wins.", "3=A"],
                ["Game", "Bob moves.", "Print the score.", "4=1"],
            ),
        ];
        for (one, other) in pairs {
            assert!(!page(one).is_same_problem(&page(other)), "{one:?}");
        }
    }
}
