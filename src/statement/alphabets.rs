//! The characters, words or numbers that a sentence lists.

use super::notation::unquoted;
use super::pattern::re;

/// The symbols, and the sentence without the words that name them.
pub fn find(sentence: &str) -> (Vec<String>, String) {
    let mut symbols = Vec::new();
    let mut add_range = |first: char, last: char| symbols.extend((first..=last).map(String::from));
    let ranges = re!(
        r"(?:(?:lower|upper)[- ]?case |small |capital )?(?:(?:English|Latin) )?(?:digits?|letters?|characters?)? ?\(?(?:from |between )?(?:({Q})(?:, {Q})*,? ?(?:-|…|through|to),? ?({Q})|\b(\d)(?: to | through )(\d)\b|\b([aA0])(?:-|…| to )([b-zB-Z9])\b)\)?"
    );
    let has_digits = re!("digit").is_match(sentence);
    let rest = ranges.replace_all(sentence, |it: &regex_lite::Captures| {
        let ends: Vec<char> = it
            .iter()
            .skip(1)
            .flatten()
            .flat_map(|end| unquoted(end.as_str()).chars().collect::<Vec<_>>())
            .collect();
        match ends[..] {
            [first, last]
                if first < last
                    && first.is_alphanumeric()
                    && (it.get(3).is_none() || has_digits) =>
            {
                add_range(first, last)
            }
            _ => return it[0].to_owned(),
        }
        " ".to_owned()
    });
    let (is_listed, mut rest) = (re!("{Q}").is_match(&rest), rest.into_owned());
    let is_narrowed = !symbols.is_empty();
    let classes = [
        (
            re!(r"(?i)lower[- ]?case|\bsmall (English |Latin )?letter|英小文字|소문자|\blower\b"),
            'a'..='z',
        ),
        (
            re!(r"(?i)upper[- ]?case|\bcapital (English |Latin )?letter|英大文字|대문자|\bupper\b"),
            'A'..='Z',
        ),
        (re!(r"(?i)\bdigits?\b|numerals|数字|숫자"), '0'..='9'),
        (re!(r"(?i)\bbinary\b|zeroe?s and ones|ones and zeroe?s|\b0s? (and|or) 1s?\b"), '0'..='1'),
    ];
    let quoted: Vec<String> = re!("{Q}").find_iter(&rest).map(|it| unquoted(it.as_str())).collect();
    for (class, members) in classes {
        // "the digits 4 and 7" names only those.
        let is_spelled_out =
            is_listed && quoted.iter().any(|it| it.chars().all(|it| members.contains(&it)));
        let is_covered =
            is_narrowed && symbols.iter().any(|it| it.chars().all(|it| members.contains(&it)));
        if class.is_match(&rest) && !is_spelled_out && !is_covered {
            symbols.extend(members.map(String::from));
        }
        rest = class.replace_all(&rest, " ").into_owned();
    }
    if symbols.is_empty()
        && quoted.is_empty()
        && re!(r"(?i)(English|Latin) (alphabet )?letters").is_match(&rest)
    {
        symbols.extend(('a'..='z').chain('A'..='Z').map(String::from));
    }
    symbols.extend(quoted);
    let mut seen = Vec::new();
    symbols.retain(|it| {
        !it.contains([' ', '"']) && !seen.contains(it) && {
            seen.push(it.clone());
            true
        }
    });
    (symbols, re!("{Q}").replace_all(&rest, " ").into_owned())
}
