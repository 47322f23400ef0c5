//! A format block as AtCoder prints it: the input's lines with names for values, and dots for more.

use super::notation::unquoted;
use super::outline::{Field, Line, Outline, Repeat, Span, element, range};
use super::pattern::re;

type Items<'a> = Vec<(&'a str, Vec<&'a str>)>;

pub fn is_dots(line: &str) -> bool {
    re!(r"^[ :⋮….|]+$").is_match(line)
}

/// The names and numbers of a line that has nothing else.
fn items(line: &str) -> Option<Items<'_>> {
    let items: Items<'_> =
        re!(r"{V}|\d+|[^ ]").find_iter(line).map(|it| element(it.as_str())).collect();
    let is_word = |(name, indices): &&(&str, Vec<&str>)| {
        indices.is_empty() && re!("^[A-Z]?[a-z]{3,}$").is_match(name)
    };
    let is_plain =
        items.iter().all(|(name, _)| name.starts_with(|it: char| it.is_ascii_alphanumeric()));
    (is_plain && !items.is_empty() && items.iter().filter(is_word).count() < 3).then_some(items)
}

/// `in_rows` says that each first index is the row's.
fn fields(items: &Items<'_>, in_rows: bool) -> Option<Vec<Field>> {
    let own = |indices: &[&str]| indices.len() - usize::from(in_rows && !indices.is_empty());
    let field = |run: &[(&str, Vec<&str>)]| {
        let ((name, first), (_, last)) = (&run[0], &run[run.len() - 1]);
        let index = first.last().filter(|_| own(first) > 0 || run.len() > 1);
        Some(match (index, index.and_then(|it| range(it))) {
            (_, Some((span, is_string))) => {
                Field { span: Some(span.without_indices()), is_string, ..Field::named(name) }
            }
            (Some(_), _) if run.len() > 1 => {
                Field { span: Some(Span::of(&run.len().to_string())), ..Field::named(name) }
            }
            (Some(index), _)
                if re!(r"^\w+$").is_match(index) && last.len() <= 1 + usize::from(in_rows) =>
            {
                Field::named(&format!("{name}_{index}"))
            }
            (Some(_), _) => return None,
            (None, _) => Field::named(name),
        })
    };
    let is_counted = |indices: &[&str]| indices.last().is_some_and(|it| it.parse::<u8>().is_ok());
    items
        .chunk_by(|one, next| {
            one.0 == next.0
                && !one.1.is_empty()
                && (in_rows || is_counted(&next.1) && items.len() > 6)
        })
        .map(field)
        .collect()
}

/// A form of a query, such as `1 l r`.
pub fn form(line: &str) -> Option<Line> {
    let line = unquoted(line);
    let parts = re!(r"^(?:[-*•] )?(\d|[-+?!]|[A-Z]+|[a-z]{3,8})((?: [A-Za-z]\d?(?:\[\w+\]|_\w)?)*)\.?(?:$|:| —| -| \()").captures(line.trim())?;
    let name = |word: &str| {
        Field::named(re!(r"\[[ij]\]|_[ij]$|\]").replace_all(word, "").replace('[', "_").as_str())
    };
    Some(Line {
        keyword: Some(parts[1].to_owned()),
        fields: parts[2].split_whitespace().map(name).collect(),
        repeats: Vec::new(),
    })
}

fn stands_for_a_block(name: &str) -> Option<bool> {
    re!("(?i)^(?:(case|test|testcase|dataset)|query|operation|event)$")
        .captures(name)
        .map(|it| it.get(1).is_some())
}

/// Lines that have the same names are one repeat, together with those between them.
fn add_block(
    outline: &mut Outline,
    lines: &[Items<'_>],
    around: &[Repeat],
) -> Option<Option<Repeat>> {
    let names = |line: &Items<'_>| {
        line.iter().map(|(name, indices)| ((*name).to_owned(), indices.len())).collect::<Vec<_>>()
    };
    let alike = |one: &Items<'_>, other: &Items<'_>| {
        let [mut one, mut other] = [one, other].map(names);
        [&mut one, &mut other].into_iter().for_each(Vec::dedup);
        one == other && one[0].1 > 0
    };
    let (mut start, mut placeholder) = (0, None);
    while start < lines.len() {
        let (mut end, mut at) = (start, start);
        while at <= end {
            end = end.max(lines.iter().rposition(|it| alike(it, &lines[at])).unwrap_or(at));
            at += 1;
        }
        let group = &lines[start..=end];
        let lasts =
            (0..group.len()).filter(|&at| !group[at + 1..].iter().any(|it| alike(it, &group[at])));
        let mut repeats = around.to_vec();
        if group.len() > 1 {
            let last = group.iter().rfind(|it| alike(it, &group[0]))?;
            let [first, last] = [&group[0], last].map(|line| line[0].1[0]);
            // Two digits are a row and a column, as in A_{11}.
            let [first, last] =
                [first, last].map(|it| if first == "11" { it.get(..1).unwrap_or(it) } else { it });
            let is_cases = stands_for_a_block(group[0][0].0);
            let repeat = Repeat {
                line: outline.lines.len(),
                span: Span::between(first, last)?.without_indices(),
                is_cases: is_cases == Some(true),
            };
            if is_cases.is_some() && group[0].len() == 1 {
                (placeholder, start) = (Some(repeat), end + 1);
                continue;
            }
            repeats.push(repeat);
        }
        for at in lasts {
            let [first, last] =
                [group.iter().find(|it| alike(it, &group[at])).unwrap_or(&group[at]), &group[at]]
                    .map(|it| fields(it, group.len() > 1));
            let spans =
                |fields: &[Field]| fields.iter().map(|it| it.span.clone()).collect::<Vec<_>>();
            // A triangle's rows have no one length.
            let fields =
                last.filter(|last| first.is_some_and(|first| spans(&first) == spans(last)))?;
            outline.lines.push(Line { repeats: repeats.clone(), keyword: None, fields });
        }
        start = end + 1;
    }
    Some(placeholder)
}

/// The outline, and the sentences that stand around the block. `None` if there is no such block.
pub fn read(text: &str) -> Option<(Outline, Vec<&str>)> {
    let (mut outline, mut prose, mut around) =
        (Outline::default(), Vec::new(), Vec::<Repeat>::new());
    let lines: Vec<&str> =
        text.lines().map(str::trim).filter(|line| !line.is_empty() && !is_dots(line)).collect();
    for block in lines.chunk_by(|one, next| items(one).is_some() == items(next).is_some()) {
        let wants_forms = around.last().is_some_and(|it| !it.is_cases);
        let forms: Vec<Line> =
            block.iter().filter_map(|line| form(line)).filter(|_| wants_forms).collect();
        let parsed = block.iter().map(|line| items(line)).collect::<Option<Vec<_>>>();
        if parsed.is_none()
            || !forms.is_empty() && block[0].starts_with(|it: char| !it.is_ascii_alphabetic())
        {
            outline
                .lines
                .extend(forms.into_iter().map(|form| Line { repeats: around.clone(), ..form }));
            prose.extend(block.iter().filter(|line| items(line).is_none()));
            continue;
        }
        let announces_cases = prose
            .last()
            .is_some_and(|it: &&str| re!("(?i)each (test ?)?case|テストケース").is_match(it));
        if let ([Line { fields, .. }], [], true) =
            (&outline.lines[..], &around[..], announces_cases)
        {
            around.push(Repeat { line: 1, span: Span::of(&fields[0].name), is_cases: true });
        }
        if outline.lines.is_empty() || !around.is_empty() {
            around.extend(add_block(&mut outline, &parsed?, &around.clone())?);
        }
    }
    let is_named =
        outline.fields().all(|it| it.name.starts_with(|first: char| first.is_ascii_alphabetic()));
    let is_filled = around
        .last()
        .is_none_or(|last| outline.lines.iter().any(|line| line.repeats.contains(last)));
    (!outline.lines.is_empty() && is_named && is_filled).then_some((outline, prose))
}
