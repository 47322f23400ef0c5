//! Learns which cases a brute force is too slow for, and bounds the share of a run that it gets.
//!
//! A case is described by its magnitudes. When the reference times out on one, the suspects are the
//! magnitudes above any that it has handled quickly, and cases as large in all of those are skipped.

use std::sync::RwLock;
use std::time::{Duration, Instant};

use crate::engine::Start;

/// How long a reference may take to give its first answer.
const FIRST_WAIT: Duration = Duration::from_secs(10);
/// The longest wait after that. Each time-out halves the next.
const LONGEST_WAIT: Duration = Duration::from_secs(2);
/// Long enough that a busy machine is not mistaken for a slow reference.
const SHORTEST_WAIT: Duration = Duration::from_millis(60);
/// A run is slow if it takes this much longer than five of the quickest and a script's reading of the input.
const SLOW: Duration = Duration::from_millis(20);
pub const READING_ONE_ELEMENT: Duration = Duration::from_nanos(1_500);
/// Slow runs may use this much, and a fifth of a core from then on.
const SLOW_ALLOWANCE: Duration = Duration::from_secs(4);
const SHARE: u32 = 5;
/// Beyond the share, for brief tries of new magnitudes: the first few time-outs use it all up, and
/// the reference may yet be quick where the values are huge.
const PROBING: Duration = Duration::from_secs(3);

/// A slow run this brief may be the machine's hiccup, and is cheap to repeat.
const DOUBTFUL: Duration = Duration::from_millis(250);

/// A search that is shorter than this has its waits, its allowance and its probing cut in proportion.
const UNHURRIED_SEARCH: Duration = Duration::from_secs(30);

pub struct SlowCases {
    limit: Duration,
    start: Instant,
    experience: RwLock<Experience>,
}

#[derive(Default)]
struct Experience {
    largest_quick: Vec<u8>,
    quickest: Option<Duration>,
    /// How the reference was started when it was so quick.
    start: Start,
    too_slow: Vec<Vec<u8>>,
    /// Slow, but finished. These are skipped only while the allowance is used up.
    slow: Vec<Vec<u8>>,
    spent: Duration,
    /// How long the search is to take, if it is for a time.
    search_time: Option<Duration>,
}

impl Experience {
    fn scaled(&self, allowance: Duration) -> Duration {
        let time = self.search_time.map_or(UNHURRIED_SEARCH, |time| time.min(UNHURRIED_SEARCH));
        allowance.mul_f64(time.div_duration_f64(UNHURRIED_SEARCH))
    }

    fn has_new(&self, case: &[u8]) -> bool {
        exceeds(&self.largest_quick, case)
    }

    fn is_slow(&self, elements: u64, time: Duration) -> bool {
        time > SLOW + 5 * self.quickest.unwrap_or(time) + READING_ONE_ELEMENT * elements as u32
    }

    fn resembles(&self, slow: &[u8], case: &[u8]) -> bool {
        resembles(&self.largest_quick, slow, case)
    }
}

fn is_new(familiar: &[u8], case: &[u8], at: usize) -> bool {
    case[at] > familiar.get(at).copied().unwrap_or(0)
}

/// Whether any of the case's magnitudes is above the familiar one.
pub(super) fn exceeds(familiar: &[u8], case: &[u8]) -> bool {
    (0..case.len()).any(|at| is_new(familiar, case, at))
}

/// Whether `case` is as large as `failed` in whatever was new in that, or else in everything.
pub(super) fn resembles(familiar: &[u8], failed: &[u8], case: &[u8]) -> bool {
    let has_suspects = exceeds(familiar, failed);
    let is_suspect = |&at: &usize| !has_suspects || is_new(familiar, failed, at);
    (0..failed.len().min(case.len())).filter(is_suspect).all(|at| case[at] >= failed[at])
}

pub(super) fn raise(familiar: &mut Vec<u8>, case: &[u8]) {
    familiar.resize(familiar.len().max(case.len()), 0);
    for (largest, magnitude) in familiar.iter_mut().zip(case) {
        *largest = *magnitude.max(largest);
    }
}

impl SlowCases {
    pub fn new(limit: Duration) -> Self {
        Self { limit, start: Instant::now(), experience: RwLock::default() }
    }

    pub fn fit_into(&self, search_time: Duration) {
        self.experience.write().expect("no holder panics").search_time = Some(search_time);
    }

    /// A reference that now takes longer to start is not slow on any case for that.
    pub fn expect(&self, start: Start) {
        let mut known = self.experience.write().expect("no holder panics");
        if std::mem::replace(&mut known.start, start) != start {
            known.quickest = None;
        }
    }

    pub fn is_in_a_search(&self) -> bool {
        self.experience.read().expect("no holder panics").search_time.is_some()
    }

    /// How long to wait for this case, or `None` to skip it.
    pub fn for_case(&self, magnitudes: &[u8]) -> Option<Duration> {
        let known = self.experience.read().expect("no holder panics");
        let is_like =
            |cases: &[Vec<u8>]| cases.iter().any(|slow| known.resembles(slow, magnitudes));

        let share = known.scaled(SLOW_ALLOWANCE) + self.start.elapsed() / SHARE;
        if is_like(&known.too_slow) {
            return None;
        }
        if let Some(quickest) = known.quickest.filter(|_| known.spent > share) {
            if is_like(&known.slow) {
                return None;
            } else if known.has_new(magnitudes) {
                let probe = self.limit.min(SHORTEST_WAIT + 2 * quickest);
                return (known.spent < share + known.scaled(PROBING)).then_some(probe);
            }
        }
        let wait = known.scaled(LONGEST_WAIT) / 2u32.saturating_pow(known.too_slow.len() as u32);
        // Until it has answered once, nothing is known of how long it takes to start.
        let first_wait = known.scaled(FIRST_WAIT).max(LONGEST_WAIT);
        let least =
            known.quickest.map_or(first_wait / (1 + known.too_slow.len() as u32).pow(2), |usual| {
                SHORTEST_WAIT + 2 * usual
            });
        Some(wait.max(least).min(self.limit))
    }

    /// Whether to run it again before learning: one fluke on a tiny case would rule out all larger ones.
    pub fn doubts(&self, magnitudes: &[u8], elements: u64, time: Duration, gave_up: bool) -> bool {
        let known = self.experience.read().expect("no holder panics");
        time < DOUBTFUL && known.is_slow(elements, time) && !(gave_up && known.has_new(magnitudes))
    }

    /// For a run that teaches nothing.
    pub fn charge(&self, time: Duration) {
        self.experience.write().expect("no holder panics").spent += time;
    }

    pub fn learn(&self, magnitudes: Vec<u8>, elements: u64, time: Duration, gave_up: bool) {
        let mut known = self.experience.write().expect("no holder panics");
        if gave_up {
            known.spent += time;
            return known.too_slow.push(magnitudes);
        }
        known.quickest = Some(known.quickest.map_or(time, |quickest| quickest.min(time)));
        if known.is_slow(elements, time) {
            known.spent += time;
            if !known.slow.iter().any(|slow| known.resembles(slow, &magnitudes)) {
                known.slow.push(magnitudes);
            }
            return;
        }
        raise(&mut known.largest_quick, &magnitudes);
        let mut slow = std::mem::take(&mut known.slow);
        slow.retain(|slow| !known.resembles(slow, &magnitudes));
        known.slow = slow;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const QUICK: Duration = Duration::from_millis(1);
    const LIMIT: Duration = Duration::from_secs(2);

    #[test]
    fn only_the_magnitude_that_was_new_is_blamed_for_a_time_out() {
        let cases = SlowCases::new(LIMIT);
        cases.learn(vec![5, 90], 1, QUICK, false);
        cases.learn(vec![5, 10], 1, QUICK, false);
        assert_eq!(cases.for_case(&[40, 90]), Some(LIMIT));
        cases.learn(vec![40, 90], 1, LIMIT, true);
        assert_eq!(cases.for_case(&[40, 1]), None);
        assert_eq!(cases.for_case(&[39, 120]), Some(LIMIT / 2));
    }

    #[test]
    fn a_time_out_among_familiar_magnitudes_blames_their_combination() {
        let cases = SlowCases::new(LIMIT);
        cases.learn(vec![50, 1], 1, QUICK, false);
        cases.learn(vec![1, 50], 1, QUICK, false);
        cases.learn(vec![50, 50], 1, LIMIT, true);
        assert_eq!(cases.for_case(&[50, 50]), None);
        assert!(cases.for_case(&[50, 49]).is_some());
    }

    #[test]
    fn a_short_search_waits_less_once_the_reference_has_answered() {
        let cases = SlowCases::new(LIMIT);
        cases.fit_into(UNHURRIED_SEARCH / 4);
        assert_eq!(cases.for_case(&[40]), Some(LIMIT));
        cases.learn(vec![5], 1, QUICK, false);
        assert_eq!(cases.for_case(&[40]), Some(LONGEST_WAIT / 4));
    }

    #[test]
    fn slow_answers_are_accepted_until_they_add_up() {
        let cases = SlowCases::new(LIMIT);
        cases.learn(vec![1], 1, QUICK, false);
        let asked = (0..100).take_while(|_| {
            cases.learn(vec![30], 1, Duration::from_millis(1_500), false);
            cases.for_case(&[30]).is_some()
        });
        assert_eq!(asked.count(), 2);
        assert!(cases.for_case(&[1]).is_some());
    }

    #[test]
    fn a_hiccup_on_a_tiny_case_is_doubted_and_later_forgotten() {
        let (cases, hiccup) = (SlowCases::new(LIMIT), Duration::from_millis(90));
        cases.learn(vec![20], 1, QUICK, false);
        assert!(cases.doubts(&[2], 1, hiccup, false) && cases.doubts(&[2], 1, hiccup, true));
        assert!(!cases.doubts(&[2], 1, QUICK, false) && !cases.doubts(&[30], 1, hiccup, true));
        cases.learn(vec![2], 1, hiccup, false);
        cases.learn(vec![3], 1, QUICK, false);
        (90..100).for_each(|magnitude| cases.learn(vec![magnitude], 1, LIMIT, true));
        assert!(cases.for_case(&[10]).is_some());
    }

    #[test]
    fn a_reference_that_has_gone_cold_is_not_held_to_its_warm_times() {
        let (cases, cold) = (SlowCases::new(LIMIT), Duration::from_millis(90));
        cases.expect(Start::Reused);
        cases.learn(vec![1], 1, QUICK, false);
        cases.expect(Start::Cold);
        (0..1_000).for_each(|_| cases.learn(vec![2], 1, cold, false));
        assert!(cases.for_case(&[2]).is_some());
    }

    #[test]
    fn doubted_runs_use_up_the_share_too() {
        let cases = SlowCases::new(LIMIT);
        cases.learn(vec![1], 1, QUICK, false);
        cases.learn(vec![30], 1, DOUBTFUL, false);
        assert!(cases.for_case(&[30]).is_some());
        cases.charge(100 * SLOW_ALLOWANCE);
        assert_eq!(cases.for_case(&[30]), None);
    }

    #[test]
    fn many_time_outs_confine_the_reference_to_what_it_has_managed() {
        let cases = SlowCases::new(LIMIT);
        cases.learn(vec![10], 1, QUICK, false);
        (84..100).for_each(|magnitude| cases.learn(vec![magnitude], 1, LIMIT, true));
        assert_eq!(cases.for_case(&[11]), None);
        assert_eq!(cases.for_case(&[10]), Some(SHORTEST_WAIT + 2 * QUICK));
    }

    #[test]
    fn new_magnitudes_get_a_brief_try_after_the_first_time_outs() {
        let cases = SlowCases::new(LIMIT);
        cases.learn(vec![10, 10], 1, QUICK, false);
        (97..100).for_each(|magnitude| cases.learn(vec![magnitude, 10], 1, LIMIT, true));
        assert_eq!(cases.for_case(&[10, 200]), Some(SHORTEST_WAIT + 2 * QUICK));
    }

    #[test]
    fn a_reference_that_is_always_slow_or_only_reads_slowly_is_always_asked() {
        for (first, elements) in [(Duration::from_secs(1), 1), (QUICK, 1_000_000)] {
            let cases = SlowCases::new(LIMIT);
            cases.learn(vec![1], 1, first, false);
            (0..100).for_each(|_| cases.learn(vec![3], elements, Duration::from_secs(1), false));
            assert_eq!(cases.for_case(&[3]), Some(LIMIT));
        }
    }
}
