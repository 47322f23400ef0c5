//! Properties of the reader. What it makes of real wordings is tested in `tests/suite/reading.rs`.

use proptest::prelude::*;

use super::draft::trial;
use super::*;
use crate::spec::Spec;
use crate::spec::tests::soup::{seeded, soup};

#[rustfmt::skip]
const PIECES: &[&str] = &[
    "Input\n", "Constraints\n", "\n", " ", "The first line contains ", "two integers ", "n ", "a_i", "a_1 ",
    "a_{n}", "_", "{", "}", "(", ")", "[", "]", "|", "…", "\\le ", "\\frac", "1", "10^", "99999999999", ",",
    ". ", "`", "\"", "$", "Each of the next n lines contains ", "é", "한", "distinct ", "a permutation of ",
    "string s of length ", "- ", "is a tree", "or ", "=", ":\n", "<sup>", "</p>", "\\", "i", "if ", "not ",
    "may ", " — ", "the sum of ", "each test case ", "⋮\n", "1 l r\n", "\\sum", "<pre>",
];

proptest! {
    #![proptest_config(seeded())]

    /// A complete draft is a spec, and drafting again from the same text gives the same one.
    #[test]
    fn any_text_gives_an_error_or_a_draft_that_reads_back(text in soup(PIECES)) {
        let text = format!("Input\nThe first line contains n (1 ≤ n ≤ 9).\n{text}");
        if let Ok(statement) = Statement::new(&text) && let Ok(first) = draft(Some(&statement), &[], Clues::default()) {
            prop_assert!(first.flaw.is_some() || Spec::new("a", &first.annotated, &[]).is_ok());
            prop_assert_eq!(first.source, draft(Some(&statement), &[], Clues::default()).unwrap().source);
        }
    }

    #[test]
    fn a_word_that_no_row_knows_makes_a_constraint_unread(place in 0..8usize) {
        let mut words = vec!["All", "a_i", "are", "distinct", "and", "n", "is", "even"];
        words.insert(place, "blorp");
        let text = format!("Input\nn\na_1 … a_n\nConstraints\n2 ≤ n, a_i ≤ 9\n{}", words.join(" "));
        prop_assert_eq!(draft(Some(&Statement::new(&text).unwrap()), &[], Clues::default()).unwrap().unread.len(), 1);
    }

    #[test]
    fn any_samples_give_an_error_or_a_draft_that_accepts_them(samples in prop::collection::vec("([0-4ab]{1,2}[ \n]){1,8}", 1..5)) {
        if let Ok(draft) = draft(None, &samples, Clues::default()) && draft.flaw.is_none() {
            prop_assert!(trial(&draft.source, &samples).is_ok(), "{}", draft.source);
        }
    }
}
