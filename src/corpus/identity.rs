//! What tells one problem from another, and outlasts the mending of a typo or another copy of its page.

use serde::{Deserialize, Serialize};

use super::id;

const LONGEST_TASK: usize = 80;
/// Two problems do not share a sample of this many characters by chance.
const TELLING_SAMPLE: usize = 24;
const MOST_SAMPLES: usize = 8;

/// Each part is empty where it is not known.
#[derive(Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Identity {
    /// The title, with only its letters and digits.
    pub title: String,
    /// The first letters of the output section's first sentence.
    task: String,
    /// The id of the statement's text, without its title and its samples.
    prose: String,
    /// The id of the digits in its input section and its constraints.
    limits: String,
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

#[derive(Clone, Copy, PartialEq)]
enum Likeness {
    Same,
    /// They differ by a typo, as parts I and II of a series also do, or one is not known.
    Unclear,
    Different,
}

fn likeness(one: &str, other: &str) -> Likeness {
    if one.is_empty() || other.is_empty() || strsim::osa_distance(one, other) == 1 {
        Likeness::Unclear
    } else if one == other {
        Likeness::Same
    } else {
        Likeness::Different
    }
}

impl Identity {
    pub fn new<'a>(title: &str, samples: impl Iterator<Item = (&'a [u8], &'a [u8])>) -> Self {
        let samples = samples.take(MOST_SAMPLES).map(|(input, answer)| sample_id(input, answer));
        Self { title: letters_of(title), samples: samples.collect(), ..Self::default() }
    }

    pub fn with_text(self, prose: &str, input_section: &str, output_section: &str) -> Self {
        let first_sentence = output_section.split(". ").next().unwrap_or_default();
        let task = letters_of(first_sentence).chars().take(LONGEST_TASK).collect();
        let prose = id(letters_of(prose).as_bytes());
        let limits = id(&Vec::from_iter(input_section.bytes().filter(u8::is_ascii_digit)));
        Self { task, prose, limits, ..self }
    }

    pub fn has_sample(&self, input: &[u8], answer: &[u8]) -> bool {
        self.samples.contains(&sample_id(input, answer))
    }

    /// In doubt they are two problems, since to put a problem's files away in error loses nothing,
    /// and to keep them accuses a right solution.
    pub fn is_same_problem(&self, other: &Self) -> bool {
        use Likeness::{Different, Same};
        let title = likeness(&self.title, &other.title);
        let has_texts = !self.prose.is_empty() && !other.prose.is_empty();
        let is_same_text = has_texts && self.prose == other.prose;
        let shared =
            Vec::from_iter(self.samples.iter().filter(|ours| other.samples.contains(ours)));
        let is_telling = shared.iter().any(|(_, is_telling)| *is_telling);
        if 2 * shared.len() < self.samples.len().min(other.samples.len()) {
            // A sample has been mended, or an editor's tests are the user's own by now.
            return is_same_text && title != Different || title == Same && !has_texts;
        }
        if title == Different {
            // A translation keeps the limits, and a harder version does not.
            return is_telling && (!has_texts || self.limits == other.limits)
                || is_same_text && !shared.is_empty();
        }
        title == Same || is_telling || likeness(&self.task, &other.task) != Different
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
        if story.is_empty() {
            identity
        } else {
            identity.with_text(&[story, task].concat(), story, task)
        }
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
                ["Sums", "Add.", "Print the sum.", "1 2=3"],
                ["Sum", "Add.", "Print the sum.", "1 3=4"],
            ),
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
                ["Game", "Ann moves.", "Print the score.", "3=A"],
                ["Game", "Bob moves.", "Print the score.", "4=1"],
            ),
        ];
        let versions = (
            ["Sum (easy)", "n <= 9", "Print it.", LONG],
            ["Sum (hard)", "n <= 10^5", "Print it.", LONG],
        );
        for (one, other) in pairs.into_iter().chain([versions]) {
            assert!(!page(one).is_same_problem(&page(other)), "{one:?}");
        }
    }
}
