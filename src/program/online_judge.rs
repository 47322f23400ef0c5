//! How each judge builds and runs a submission. docs/judges.md gives the source of every fact.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::allowance::MEGABYTE;
use super::language::{Language, Words};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum OnlineJudge {
    #[serde(alias = "Codeforces")]
    Codeforces,
    #[serde(alias = "AtCoder")]
    Atcoder,
    #[serde(alias = "CSES")]
    Cses,
    #[serde(alias = "USACO")]
    Usaco,
    #[serde(alias = "Kattis")]
    Kattis,
    #[serde(alias = "BOJ", alias = "baekjoon")]
    #[cfg_attr(feature = "cli", value(alias = "baekjoon"))]
    Boj,
}

#[derive(Clone, Copy)]
enum ExtraTime {
    None,
    /// Twice the time, for the languages that are not compiled to machine code.
    Double,
    /// Each language's own allowance, which is Baekjoon's.
    ByLanguage,
}

pub struct Facts {
    pub title: &'static str,
    hosts: Words,
    /// What C and C++ find defined, and the JVM's properties.
    pub macros: Words,
    /// The standards of C++ that it is not known to offer.
    pub lacking_dialects: Words,
    /// There `long` has 32 bits, and `%I64d` means 64.
    pub is_on_windows: bool,
    /// Of a compiled program. Otherwise its stack may take all of the memory.
    pub stack: Option<u64>,
    pub jvm_stack: u64,
    extra_time: ExtraTime,
    pub has_pypy: bool,
}

/// What applies where no judge is known, and to every program but a solution.
pub const USUAL: Facts = Facts {
    title: "the judge",
    hosts: &[],
    macros: &["ONLINE_JUDGE", "BOJ"],
    lacking_dialects: &[],
    is_on_windows: false,
    stack: None,
    jvm_stack: 512 * MEGABYTE,
    extra_time: ExtraTime::ByLanguage,
    has_pypy: false,
};

/// The solution's owner, whose machine is no judge.
pub const OWNER: Facts = Facts { macros: &["LOCAL", "DEBUG"], ..USUAL };

const STRICT: Facts =
    Facts { macros: &["ONLINE_JUDGE"], extra_time: ExtraTime::None, has_pypy: true, ..USUAL };

impl OnlineJudge {
    const ALL: [Self; 6] =
        [Self::Codeforces, Self::Atcoder, Self::Cses, Self::Usaco, Self::Kattis, Self::Boj];

    pub fn facts(self) -> &'static Facts {
        match self {
            Self::Codeforces => &Facts {
                title: "Codeforces",
                hosts: &["codeforces.com", "codeforc.es"],
                is_on_windows: true,
                stack: Some(256 * MEGABYTE),
                jvm_stack: 64 * MEGABYTE,
                ..STRICT
            },
            Self::Atcoder => &Facts {
                title: "AtCoder",
                hosts: &["atcoder.jp"],
                macros: &["ONLINE_JUDGE", "ATCODER"],
                jvm_stack: 1_024 * MEGABYTE,
                ..STRICT
            },
            Self::Cses => &Facts { title: "CSES", hosts: &["cses.fi"], ..STRICT },
            Self::Usaco => &Facts {
                title: "USACO",
                hosts: &["usaco.org"],
                macros: &[],
                lacking_dialects: &["-std=gnu++20", "-std=gnu++2b"],
                extra_time: ExtraTime::Double,
                ..USUAL
            },
            Self::Kattis => &Facts {
                title: "Kattis",
                hosts: &["kattis.com"],
                macros: &[],
                jvm_stack: 64 * MEGABYTE,
                ..STRICT
            },
            Self::Boj => &Facts {
                title: "Baekjoon",
                hosts: &["acmicpc.net", "boj.kr"],
                has_pypy: true,
                ..USUAL
            },
        }
    }

    /// The judge that a problem's address is on.
    pub fn of_url(url: &str) -> Option<Self> {
        let host = format!(".{}", url.split_once("://")?.1.split(['/', ':']).next()?);
        let is_own = |own: &&str| host.ends_with(&format!(".{own}"));
        Self::ALL.into_iter().find(|judge| judge.facts().hosts.iter().any(is_own))
    }
}

impl Facts {
    /// What a language gets where the problem's limit is `time`.
    pub fn time_for(&self, language: &Language, time: Duration) -> Duration {
        let (factor, seconds) = match self.extra_time {
            ExtraTime::Double if language.time_allowance.0 > 1 => (2, 0),
            ExtraTime::ByLanguage => language.time_allowance,
            ExtraTime::None | ExtraTime::Double => (1, 0),
        };
        time * factor + Duration::from_secs(seconds)
    }
}

#[cfg(test)]
mod tests {
    use super::OnlineJudge::*;
    use super::*;
    use crate::program::language::by_name;

    #[test]
    fn a_judge_is_told_by_the_host_alone() {
        let urls = [
            ("https://m1.codeforces.com/contest/4/problem/A", Some(Codeforces)),
            ("https://open.kattis.com/problems/hello", Some(Kattis)),
            ("http://www.usaco.org/index.php?page=viewproblem2", Some(Usaco)),
            ("https://example.org/atcoder.jp", None),
            ("https://notcses.fi/", None),
        ];
        for (url, judge) in urls {
            assert_eq!(OnlineJudge::of_url(url), judge, "{url}");
        }
    }

    #[test]
    fn each_judge_has_its_own_extra_time() {
        let seconds = |facts: &Facts| {
            ["c++", "java", "python"].map(|name| {
                facts.time_for(by_name(name).unwrap(), Duration::from_secs(2)).as_secs()
            })
        };
        let judges = [Codeforces.facts(), Usaco.facts(), Boj.facts(), &USUAL];
        assert_eq!(judges.map(seconds), [[2, 2, 2], [2, 4, 4], [2, 5, 8], [2, 5, 8]]);
    }
}
