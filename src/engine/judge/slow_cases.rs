//! Learns which cases a brute force is too slow for, so that a time-out is not paid again and again.
//!
//! A case is described by its magnitudes. When the reference is slow on one, the suspects are the
//! magnitudes above any that it has handled quickly, and cases as large in all of those are skipped.

use std::sync::RwLock;
use std::time::Duration;

/// The longest first wait in a search. Each time-out divides the next wait by four.
const LONGEST_WAIT: Duration = Duration::from_secs(10);
/// Long enough that a busy machine is not mistaken for a slow reference.
const SHORTEST_WAIT: Duration = Duration::from_millis(250);
/// A run is slow if it takes this much longer than five of the quickest.
const SLOW: Duration = Duration::from_millis(30);
/// Slow runs that do finish are welcome until they have used this, plus a little for every quick one.
const SLOW_ALLOWANCE: Duration = Duration::from_secs(12);
const ALLOWANCE_PER_QUICK_RUN: Duration = Duration::from_micros(500);
/// After this many slow cases a single suspect magnitude is enough to skip a case.
const LESSONS_BEFORE_CAUTION: usize = 16;

pub struct SlowCases {
    limit: Duration,
    experience: RwLock<Experience>,
}

#[derive(Default)]
struct Experience {
    largest_quick: Vec<u8>,
    quickest: Option<Duration>,
    too_slow: Vec<Vec<u8>>,
    time_outs: u32,
    spent: Duration,
    earned: Duration,
}

impl Experience {
    fn resembles(&self, slow: &[u8], case: &[u8]) -> bool {
        let quick = |at: usize| self.largest_quick.get(at).copied().unwrap_or(0);
        let all = || 0..slow.len().min(case.len());
        let mut suspects = all().filter(|&at| slow[at] > quick(at)).peekable();
        let reaches = |at: usize| case[at] >= slow[at];
        match suspects.peek() {
            None => all().all(reaches),
            Some(_) if self.too_slow.len() < LESSONS_BEFORE_CAUTION => suspects.all(reaches),
            Some(_) => suspects.any(|at| case[at] > quick(at)),
        }
    }
}

impl SlowCases {
    pub fn new(limit: Duration) -> Self {
        Self { limit, experience: RwLock::default() }
    }

    /// How long to wait for this case, or `None` to skip it.
    pub fn for_case(&self, magnitudes: &[u8]) -> Option<Duration> {
        let known = self.experience.read().expect("no holder panics");
        if known.too_slow.iter().any(|slow| known.resembles(slow, magnitudes)) {
            return None;
        }
        let wait = self.limit.min(LONGEST_WAIT) / 4u32.saturating_pow(known.time_outs);
        let usual = known.quickest.unwrap_or_default();
        Some(wait.max(SHORTEST_WAIT + 2 * usual).min(self.limit))
    }

    pub fn learn(&self, magnitudes: Vec<u8>, time: Duration, gave_up: bool) {
        let mut known = self.experience.write().expect("no holder panics");
        if gave_up {
            known.time_outs += 1;
            known.too_slow.push(magnitudes);
            return;
        }
        let quickest = known.quickest.map_or(time, |quickest| quickest.min(time));
        known.quickest = Some(quickest);
        if time > SLOW + 5 * quickest {
            known.spent += time;
            if known.spent > SLOW_ALLOWANCE + known.earned {
                known.too_slow.push(magnitudes);
            }
            return;
        }
        known.earned += ALLOWANCE_PER_QUICK_RUN;
        let length = known.largest_quick.len().max(magnitudes.len());
        known.largest_quick.resize(length, 0);
        for (largest, magnitude) in known.largest_quick.iter_mut().zip(magnitudes) {
            *largest = magnitude.max(*largest);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const QUICK: Duration = Duration::from_millis(1);
    const LIMIT: Duration = Duration::from_secs(8);

    #[test]
    fn only_the_magnitude_that_was_new_is_blamed_for_a_time_out() {
        let slow_cases = SlowCases::new(LIMIT);
        slow_cases.learn(vec![5, 90], QUICK, false);
        slow_cases.learn(vec![5, 10], QUICK, false);
        assert_eq!(slow_cases.for_case(&[40, 90]), Some(LIMIT));
        slow_cases.learn(vec![40, 90], LIMIT, true);
        assert_eq!(slow_cases.for_case(&[40, 1]), None);
        assert_eq!(slow_cases.for_case(&[39, 120]), Some(LIMIT / 4));
    }

    #[test]
    fn a_time_out_among_familiar_magnitudes_blames_their_combination() {
        let slow_cases = SlowCases::new(LIMIT);
        slow_cases.learn(vec![50, 1], QUICK, false);
        slow_cases.learn(vec![1, 50], QUICK, false);
        slow_cases.learn(vec![50, 50], LIMIT, true);
        assert_eq!(slow_cases.for_case(&[50, 50]), None);
        assert!(slow_cases.for_case(&[50, 49]).is_some());
    }

    #[test]
    fn slow_answers_are_accepted_until_they_add_up() {
        let slow_cases = SlowCases::new(LIMIT);
        slow_cases.learn(vec![1], QUICK, false);
        let asked = (0..100).take_while(|_| {
            slow_cases.learn(vec![30], Duration::from_secs(1), false);
            slow_cases.for_case(&[30]).is_some()
        });
        assert_eq!(asked.count(), 12);
        assert!(slow_cases.for_case(&[29]).is_some());
    }

    #[test]
    fn many_time_outs_confine_the_reference_to_what_it_has_managed() {
        let slow_cases = SlowCases::new(LIMIT);
        slow_cases.learn(vec![10], QUICK, false);
        for magnitude in (85..100).rev() {
            slow_cases.learn(vec![magnitude], LIMIT, true);
        }
        assert_eq!(slow_cases.for_case(&[11]), Some(SHORTEST_WAIT + 2 * QUICK));
        slow_cases.learn(vec![84], LIMIT, true);
        assert_eq!(slow_cases.for_case(&[11]), None);
        assert!(slow_cases.for_case(&[10]).is_some());
    }

    #[test]
    fn a_reference_that_is_always_slow_is_always_asked() {
        let slow_cases = SlowCases::new(LIMIT);
        for _ in 0..100 {
            slow_cases.learn(vec![3], Duration::from_secs(1), false);
        }
        assert_eq!(slow_cases.for_case(&[3]), Some(LIMIT));
    }
}
