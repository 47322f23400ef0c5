//! Rules that are made of random pieces.

use proptest::prelude::*;

use crate::engine::{Draw, Problem, Size};
use crate::events::Events;
use crate::spec::{Spec, SpecProblem};

#[rustfmt::skip]
const PIECES: &[&str] = &[
    "n", "a", "s", "a_i", "a_1 ", "a_n", "a_{", "}", "{", "(", ")", "[", "]", "|", "...", "\\frac", "\\sum",
    "_", "^", "10", "0.5", "1e-3", "1e30", " <= ", " < ", " != ", " = ", " or ", " and ", ",", "; ", "-", "*",
    "/", "i", "gcd", "prime ", "number ", "balanced ", "distinct ", "each ", "words ", "\"ab\"",
    "decimal a places 2;",
];

pub fn soup(pieces: &'static [&'static str]) -> impl Strategy<Value = String> {
    prop::collection::vec(prop::sample::select(pieces), 0..40).prop_map(|all| all.concat())
}

pub fn seeded() -> ProptestConfig {
    ProptestConfig {
        rng_seed: prop::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        cases: ProptestConfig::default().cases / 2,
        ..ProptestConfig::default()
    }
}

proptest! {
    #![proptest_config(seeded())]

    /// What a spec prints, it reads back as the same input.
    #[test]
    fn any_rule_gives_an_error_or_inputs_that_read_back(rule in soup(PIECES), cut in 0..14usize) {
        let rule: String = rule.chars().take(3 * cut).collect();
        let source = format!("n\na_1 ... a_n\ns[1..4]\nwhere 1 <= n, a <= 9; s in [01()]; {rule}");
        if let Ok(spec) = Spec::new("a", &source, &[]) {
            let problem = SpecProblem::new(spec, None, &Events::ignored());
            if let Ok(case) = problem.generate(&mut Draw::new(1, Size::Small, 0), None) {
                prop_assert!(problem.validate(&crate::engine::Case::text(&case)).is_ok());
            }
        }
    }
}
