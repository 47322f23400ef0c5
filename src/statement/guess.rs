//! A spec from samples alone: their arrangement, and the rules that all of them keep.

use super::facts::Facts;
use super::outline::{Field, Line, Outline, Repeat, Span};
use super::pattern::re;
use super::settle::Settler;
use crate::document::{self, AxisKind, Ending, Expr, Int, Item, Kind, Layout, Op, VarId};

/// Fewer values than this keep a rule by chance too often for it to mean anything.
const EVIDENCE: usize = 3;

struct Namer<'a> {
    layout: &'a Layout,
    names: Vec<String>,
    outline: Outline,
}

impl Namer<'_> {
    fn text(&self, count: &Expr) -> String {
        match count {
            Expr::Const(number) => number.to_string(),
            Expr::Binary(op, pair) => {
                let sign = match op {
                    Op::Add => '+',
                    Op::Subtract => '-',
                    _ => '*',
                };
                format!("{}{sign}{}", self.text(&pair[0]), self.text(&pair[1]))
            }
            _ => count.var().map_or(String::new(), |var| self.names[var].clone()),
        }
    }

    fn line(&mut self, fields: &[document::Field], repeats: &[Repeat]) {
        let mut line = Line { repeats: repeats.to_vec(), ..Line::default() };
        for field in fields {
            let (var, is_array) = match *field {
                document::Field::Literal(ref word) => {
                    line.keyword = Some(word.clone());
                    continue;
                }
                document::Field::Scalar(var) => (var, false),
                document::Field::Array(var) => (var, true),
            };
            let (variable, axis) = (&self.layout.vars[var], self.layout.vars[var].axis);
            let is_open = is_array && self.layout.hidden_length(axis).is_some();
            let count = if is_open {
                "1..1e7".to_owned()
            } else {
                self.text(&self.layout.axes[axis].count)
            };
            let is_string = is_array && variable.kind == Kind::Character;
            let symbols = match &variable.kind {
                Kind::Word(words) => words.clone(),
                Kind::Character => variable
                    .hints
                    .symbols
                    .iter()
                    .map(|&it| char::from(it as u8).to_string())
                    .collect(),
                _ => Vec::new(),
            };
            let span = (is_array && !(is_open && is_string)).then_some(Span { first: 1, count });
            line.fields.push(Field { name: self.names[var].clone(), span, is_string, symbols });
        }
        self.outline.lines.push(line);
    }

    fn items(&mut self, items: &[Item], repeats: &[Repeat]) {
        for item in items {
            match item {
                Item::Line(fields) | Item::Words { fields, .. } => self.line(fields, repeats),
                Item::OneOf { branches, .. } => {
                    branches.iter().for_each(|it| self.line(it, repeats))
                }
                Item::Repeat { axis, body, ending } => {
                    let axis = &self.layout.axes[*axis];
                    let count = match ending {
                        Ending::Counted => self.text(&axis.count),
                        Ending::Sentinel(line) => format!("until \"{line}\""),
                        Ending::EndOfFile => "until eof".to_owned(),
                    };
                    let (line, span) = (self.outline.lines.len(), Span { first: 1, count });
                    let repeat = Repeat {
                        line,
                        span,
                        is_cases: axis.role == AxisKind::Cases
                            && (body.len() > 1 || *ending != Ending::Counted),
                    };
                    self.items(body, &[repeats, &[repeat]].concat());
                }
            }
        }
    }
}

/// Its values get the `stated` names in order, if there is one for each, or for each on the first line.
pub fn outline(samples: &[String], stated: &[String]) -> Option<Outline> {
    let layout = crate::infer::layout(
        &samples.iter().map(|it| it.clone().into_bytes()).collect::<Vec<_>>(),
    )?;
    let is_printed = |var: &VarId| {
        layout.vars[*var].kind != Kind::Length && !layout.vars[*var].name.contains(' ')
    };
    let (mut names, mut stated) = (vec![String::new(); layout.vars.len()], stated.iter());
    for var in (0..layout.vars.len()).filter(is_printed) {
        let counts_cases = var == 0
            && matches!(&layout.body[..], [_, Item::Repeat { axis, body, .. }] if body.len() > 1 && layout.axes[*axis].count.mentions(var));
        let usual = match (&layout.vars[var].kind, layout.axes[layout.vars[var].axis].role) {
            _ if counts_cases => "t",
            (Kind::Character | Kind::Word(_), _) => "sgw",
            (_, AxisKind::Cases)
                if layout.vars[var].axis == 0 || names.iter().any(|it| it == "t") =>
            {
                "nmkqpr"
            }
            (_, AxisKind::Rows | AxisKind::Cases) => "xyzwuv",
            (_, AxisKind::Array) => "abcdef",
        };
        let is_free = |name: &String| !names.contains(name) && !stated.as_slice().contains(name);
        let own = usual.chars().map(String::from).find(is_free).unwrap_or(format!("v{var}"));
        names[var] = stated.next().cloned().unwrap_or(own);
    }
    let mut namer = Namer { layout: &layout, names, outline: Outline::default() };
    namer.items(&layout.body, &[]);
    Some(namer.outline)
}

impl Settler<'_> {
    /// Adds the first of the rules that every sample keeps.
    fn keep_first(&mut self, rules: &[String]) -> bool {
        let kept = rules.iter().find(|rule| self.is_kept(rule));
        kept.map(|rule| self.facts.add(rule.clone(), "")).is_some()
    }

    /// What the arrangement took for a string may be a decimal, or a long number.
    pub fn guess_types(&mut self) {
        let strings: Vec<Field> =
            self.facts.outline.fields().filter(|it| !it.is_numeric()).cloned().collect();
        for Field { name, symbols, is_string, span } in strings {
            let is_numeric = symbols.concat().bytes().all(|it| b"-.0123456789".contains(&it));
            let as_decimal = |places: usize| {
                let mut facts = self.facts.clone();
                facts.change(&name, |it| (it.is_string, it.symbols) = (false, Vec::new()));
                facts.add(format!("decimal {name} places {places}"), "");
                self.documents(&facts, &[]).map(|_| facts)
            };
            match (1..=9)
                .filter(|_| is_numeric && symbols.concat().contains('.'))
                .find_map(as_decimal)
            {
                Some(facts) => self.facts = facts,
                None if is_string && span.is_none() && symbols.len() > 5 => {
                    _ = self.keep_first(&[format!("number {name}")])
                }
                None => {}
            }
        }
    }

    /// The first single number that the name's values stay within and come near, as positions do.
    fn guess_bound(&mut self, name: &str, least: Int) -> Option<String> {
        let outline = &self.facts.outline;
        let is_single = |it: &&Field| it.is_numeric() && outline.dimensions(&it.name).is_empty();
        let counts_cases = |name: &str| {
            outline
                .lines
                .iter()
                .flat_map(|it| &it.repeats)
                .any(|it| it.is_cases && it.span.count == name)
        };
        let earlier = outline
            .fields()
            .take_while(|it| it.name != name)
            .filter(is_single)
            .map(|it| it.name.clone());
        let is_one = outline.dimensions(name).is_empty();
        let mut earlier: Vec<String> =
            earlier.filter(|it| !counts_cases(it) && (!is_one || self.is_count(it))).collect();
        let most = self.seen(name).into_iter().max()?;
        earlier.retain(|it| {
            self.seen(it)
                .into_iter()
                .max()
                .is_some_and(|size| 2 * most + 1 >= size || self.is_count(it) && most > 1)
        });
        let rule = |bound: &String| match least {
            0 if self.is_kept(&format!("{name} < {bound}")) => format!("0 <= {name} < {bound}"),
            _ => format!("{} <= {name} <= {bound}", least.min(1)),
        };
        let bound = earlier.into_iter().find(|it| least >= 0 && self.is_kept(&rule(it)))?;
        self.facts.add(rule(&bound), "");
        if self.seen(&bound).into_iter().any(|size| size > 2 * most) {
            self.facts.add(format!("{name} <= {most}"), "");
        }

        Some(bound)
    }

    fn is_count(&self, name: &str) -> bool {
        self.facts.outline.counts().any(|count| count.split(['+', '-', '*']).any(|it| it == name))
    }

    fn guess_column(&mut self, field: &Field) {
        let (name, dimensions) = (&field.name, self.facts.outline.dimensions(&field.name));
        if self.seen(name).len() < EVIDENCE || self.is_count(name) {
            return;
        }
        if field.is_string {
            let rules = [format!("balanced {name}"), format!("distinct words {name}")];
            self.keep_first(&rules[..1 + usize::from(field.span.is_none())]);
        } else if field.is_numeric() && dimensions.len() == 1 {
            self.keep_first(&[format!("permutation {name}"), format!("distinct {name}")]);
            if !self.is_kept(&format!("{name}[i] = {name}[i+1]")) {
                self.keep_first(&[format!("sorted {name}"), format!("{name}[i] >= {name}[i+1]")]);
            }
        } else if let ([(rows, _), (columns, _)], true) = (&dimensions[..], field.is_numeric()) {
            self.keep_first(&[
                format!("permutation each {name}"),
                format!("distinct {name}[i][j]"),
            ]);
            for rule in [format!("{name}[i][j] = {name}[j][i]"), format!("{name}[i][i] = 0")] {
                self.keep_first(&[rule][..usize::from(rows == columns)]);
            }
        }
    }

    /// A symbol that every grid has once or twice, as its start or goal.
    fn guess_markers(&mut self, field: &Field) {
        let is_grid = field.is_string
            && self.facts.outline.dimensions(&field.name).len() == 2
            && field.symbols.len() < 8;
        for symbol in field.symbols.iter().filter(|it| is_grid && !re!("[0-9.#']").is_match(it)) {
            self.keep_first(
                &[1, 2].map(|times| format!("count({}, '{symbol}') = {times}", field.name)),
            );
        }
    }

    pub fn guess_rules(&mut self) {
        let lines = self.facts.outline.lines.clone();
        let mut bounds = Vec::new();
        for field in lines.iter().flat_map(|line| &line.fields) {
            let name = &field.name;
            let lengths = self.seen(&format!("len({name})"));
            if let (Some(least), Some(most)) = (lengths.iter().min(), lengths.iter().max()) {
                let least = if least == most && lengths.len() > 1 { *least } else { 1 };
                let length =
                    if field.is_string { format!("|{name}|") } else { format!("len({name})") };
                self.facts.add(format!("{least} <= {length} <= {most}"), "");
            }
            let seen = self.seen(name);
            let (Some(&least), Some(&most), true) = (
                seen.iter().min(),
                seen.iter().max(),
                field.is_numeric() && field.symbols.is_empty(),
            ) else {
                continue;
            };
            let is_decimal =
                self.facts.rules.iter().any(|it| it.text.starts_with(&format!("decimal {name} ")));
            match (!self.is_count(name) && !is_decimal)
                .then(|| self.guess_bound(name, least))
                .flatten()
            {
                Some(bound) => bounds.push((name.clone(), bound)),
                None => {
                    let smallest = 1 + Int::from(
                        self.facts.outline.counts().any(|it| it == format!("{name}-1")),
                    );
                    let least = if self.is_count(name) { least.min(smallest) } else { least };
                    self.facts.add(
                        format!(
                            "{} <= {name} <= {}",
                            self.shown(name, least),
                            self.shown(name, most)
                        ),
                        "",
                    );
                }
            }
        }
        // A number that positions stay within is a size too.
        for (_, bound) in bounds
            .iter()
            .filter(|it| !self.facts.outline.dimensions(&it.0).is_empty())
            .collect::<Vec<_>>()
        {
            for rule in &mut self.facts.rules {
                let limits = re!(r"^([3-9]|\d\d+) <= (\w+) <= (\d+)$")
                    .captures(&rule.text)
                    .filter(|it| it[2] == *bound);
                rule.text =
                    limits.map_or(rule.text.clone(), |it| format!("2 <= {bound} <= {}", &it[3]));
            }
        }
        for line in &lines {
            let numbers: Vec<&str> = line
                .fields
                .iter()
                .filter(|it| it.is_numeric() && it.span.is_none())
                .map(|it| it.name.as_str())
                .collect();
            let bound = |name: &str| bounds.iter().find(|it| it.0 == name).map(|it| &it.1);
            let (is_row, mut is_graph) =
                (line.repeats.last().is_some_and(|it| !it.is_cases), false);
            for pair in numbers.windows(2) {
                let (one, other) = (pair[0], pair[1]);
                if let Some(last) = bound(one).filter(|&it| {
                    is_row && !is_graph && Some(it) == bound(other) && line.keyword.is_none()
                }) {
                    let on = if self.seen(one).iter().chain(&self.seen(other)).any(|&it| it == 0) {
                        format!("0..{last}-1")
                    } else {
                        format!("1..{last}")
                    };
                    let kinds =
                        ["tree", "simple connected graph", "simple graph", "simple digraph"];
                    is_graph = self
                        .keep_first(&kinds.map(|kind| format!("{kind} ({one},{other}) on {on}")));
                }
                if !self.is_count(one)
                    && !self.is_count(other)
                    && bound(one) == bound(other)
                    && self.seen(one).len() > 1
                {
                    let rules =
                        ["<", "<=", "!="].map(|relation| format!("{one} {relation} {other}"));
                    self.keep_first(&rules[..if is_graph { 1 } else { 3 }]);
                }
            }
            for field in line.fields.iter().filter(|_| !is_graph) {
                self.guess_markers(field);
                if line.fields.len() == 1 || field.span.is_some() || field.is_string {
                    self.guess_column(field);
                }
            }
            if is_row && !is_graph && numbers.len() > 1 && line.keyword.is_none() {
                self.keep_first(&[format!("distinct ({},{})", numbers[0], numbers[1])]);
            }
        }
    }
}

/// `None` if no arrangement explains the samples.
pub fn facts(samples: &[String]) -> Option<Facts> {
    let facts = Facts { outline: outline(samples, &[])?, ..Facts::default() };
    let mut settler = Settler { facts, samples, legend: &[] };
    settler.guess_types();
    settler.guess_rules();
    settler.complete_limits();
    Some(settler.facts)
}
