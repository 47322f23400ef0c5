//! The start and the end of a dialogue, line by line, with who said each.

use std::collections::VecDeque;

const SPEAKERS: [&str; 2] = ["solution:  ", "interactor:"];
/// At each end.
const KEPT_LINES: usize = 15;
const LONGEST_LINE: usize = 120;

#[derive(Default)]
pub struct Transcript {
    lines: VecDeque<(usize, Vec<u8>)>,
    left_out: u64,
    /// The last line has no line feed yet.
    is_open: bool,
}

impl Transcript {
    pub fn add(&mut self, speaker: usize, words: &[u8]) {
        for piece in words.split_inclusive(|&byte| byte == b'\n') {
            if !self.is_open || self.lines.back().is_none_or(|line| line.0 != speaker) {
                self.lines.push_back((speaker, Vec::new()));
            }
            if let Some((_, line)) = self.lines.back_mut() {
                line.extend(piece.iter().take((LONGEST_LINE + 1).saturating_sub(line.len())));
            }
            self.is_open = !piece.ends_with(b"\n");
            if self.lines.len() > 2 * KEPT_LINES {
                self.lines.remove(KEPT_LINES);
                self.left_out += 1;
            }
        }
    }

    pub fn text(&self) -> String {
        let mut text = String::new();
        for (at, (speaker, line)) in self.lines.iter().enumerate() {
            if at == KEPT_LINES && self.left_out > 0 {
                text += &format!("({} left out)\n", crate::text::counted(self.left_out, "line"));
            }
            let cut = if line.len() > LONGEST_LINE && !line.ends_with(b"\n") { "…" } else { "" };
            text += &format!(
                "{} {}{cut}\n",
                SPEAKERS[*speaker],
                String::from_utf8_lossy(line.trim_ascii_end())
            );
        }
        text
    }
}
