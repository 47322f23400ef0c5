//! Markdown, by way of HTML, which it may contain.

use pulldown_cmark::{Event, Options, Parser};

use super::{Line, html};

pub fn lines(text: &str) -> anyhow::Result<Vec<Line>> {
    // Codeforces writes three dollars for one.
    let text = text.replace("$$$", "$");
    let events = Parser::new_ext(&text, Options::ENABLE_MATH | Options::ENABLE_TABLES);
    // Samples and formats are often typed without a block around them.
    let keep_lines = |event| if event == Event::SoftBreak { Event::HardBreak } else { event };
    let mut page = String::new();
    pulldown_cmark::html::push_html(&mut page, events.map(keep_lines));
    html::lines(&page)
}
