//! Shows an output around the token where it first differs from the other.

use anstyle::AnsiColor;

use crate::engine::tokens;
use crate::text::{clip, counted, excerpt, lines, visible};

const LINES_BEFORE: usize = 5;
const LINES_AFTER: usize = 3;
const BYTES_AROUND: usize = 60;

pub struct Shown {
    pub lines: Vec<String>,
    pub abridged: bool,
}

pub fn show(output: &[u8], differing_token: Option<usize>) -> Shown {
    let alone = tokens(output).nth(1).is_none();
    let marked = differing_token
        .filter(|_| !output.trim_ascii().is_empty())
        .filter(|&token| token > 0 || !alone);
    let Some(number) = marked else {
        return Shown {
            lines: excerpt(output).lines().map(str::to_owned).collect(),
            abridged: !crate::text::fits(output),
        };
    };
    let output = output.trim_ascii_end();
    let (start, length) = match tokens(output).nth(number) {
        Some(token) => (token.as_ptr().addr() - output.as_ptr().addr(), token.len()),
        None => (output.len(), 0),
    };
    let line_start = memchr::memrchr(b'\n', &output[..start]).map_or(0, |at| at + 1);
    let (row, total) =
        (memchr::memchr_iter(b'\n', &output[..start]).count(), lines(output).count());
    let (first, end) = (row.saturating_sub(LINES_BEFORE), total.min(row + LINES_AFTER + 1));
    let mut shown = Shown { lines: Vec::new(), abridged: first > 0 || end < total };
    shown.lines.extend((first > 0).then(|| format!("… ({})", counted(first as u64, "line"))));
    for (at, line) in lines(output).enumerate().take(end).skip(first) {
        shown.abridged |= line.len() > BYTES_AROUND;
        match at == row {
            true => shown.lines.extend(underlined(line, start - line_start, length)),
            false => shown.lines.push(clip(line)),
        }
    }
    shown.lines.extend(
        (end < total).then(|| format!("… ({})", counted((total - end) as u64, "more line"))),
    );
    shown
}

/// A token of no length is one that is missing at the end.
fn underlined(line: &[u8], start: usize, length: usize) -> [String; 2] {
    let from = start.saturating_sub(BYTES_AROUND);
    let token_end = start + length.min(BYTES_AROUND);
    let to = line.len().min(token_end + BYTES_AROUND);
    let dots = |cut: bool| if cut { "…" } else { "" };
    let before = format!("{}{}", dots(from > 0), visible(&line[from..start]).replace('\t', " "));
    let (token, style) = (visible(&line[start..token_end]), AnsiColor::Red.on_default().bold());
    let marks =
        if length == 0 { " ^ it ends here".to_owned() } else { "^".repeat(token.chars().count()) };
    [
        format!(
            "{before}{style}{token}{style:#}{}{}",
            visible(&line[token_end..to]),
            dots(to < line.len())
        ),
        format!("{}{style}{marks}{style:#}", " ".repeat(before.chars().count())),
    ]
}

#[cfg(test)]
mod tests {
    fn plain(output: &str, token: usize) -> String {
        anstream::adapter::strip_str(&super::show(output.as_bytes(), Some(token)).lines.join("\n"))
            .to_string()
    }

    #[test]
    fn the_first_differing_token_is_underlined() {
        assert_eq!(plain("1 22\r\n3 444 5\r\n6\r\n", 3), "1 22\n3 444 5\n  ^^^\n6");
        assert_eq!(plain("1 2\n", 2), "1 2\n    ^ it ends here");
        assert_eq!(plain("NO\n", 0), "NO");
        assert_eq!(plain(" \n", 0), "(nothing)");
    }

    #[test]
    fn a_difference_deep_in_a_long_output_is_still_in_view() {
        let tall: String = (0..1000).map(|number| format!("{number}\n")).collect();
        assert_eq!(
            plain(&tall, 500),
            "… (495 lines)\n495\n496\n497\n498\n499\n500\n^^^\n501\n502\n503\n… (496 more lines)"
        );
        let wide = plain(&tall.replace('\n', " "), 500);
        assert!(
            wide.starts_with('…') && wide.contains("499 500 501") && wide.len() < 250,
            "{wide}"
        );
    }
}
