//! Builds the layout from the part of a spec before `where`, and the `in` rules that give names their types.

use rustc_hash::FxHashMap;

use super::Statement;
use super::resolve::Resolver;
use crate::document::{
    Axis, AxisId, AxisKind, Branches, Ending, Expr, Field, Hints, Int, Item, Kind, Layout, Promise,
    ROOT, Var, VarId,
};
use crate::spec::error::{Doubt, Result, Span, error};
use crate::spec::rule::{Comparison, Rule};
use crate::spec::syntax::{Entry, Name, Node, Piece, Relation, Set, Syntax, Term, Times};

const MOST_VARIABLES: usize = 100;
/// Rules must give a string that is written without a length one below this.
pub const ENDLESS: Int = 10i128.pow(34);

struct Arranger<'a> {
    resolver: Resolver,
    syntax: &'a Syntax<Box<dyn Statement>>,
    /// The limits of lengths that the text does not state.
    rules: Vec<Rule>,
    /// The `one of` branch that is being read.
    branch: Option<Branches>,
    ended: bool,
}

pub fn arrange(syntax: &Syntax<Box<dyn Statement>>) -> Result<(Resolver, Vec<Rule>)> {
    let root = Axis { parent: ROOT, role: AxisKind::Cases, count: Expr::Const(1), branches: None };
    let layout = Layout {
        vars: Vec::new(),
        axes: vec![root],
        folds: Vec::new(),
        body: Vec::new(),
        edges: Vec::new(),
    };
    let resolver = Resolver {
        layout,
        names: FxHashMap::default(),
        spans: Vec::new(),
        last_worded: None,
        doubts: syntax.doubts.clone(),
        divisors: Vec::new(),
    };
    let mut arranger = Arranger { resolver, syntax, rules: Vec::new(), branch: None, ended: false };
    arranger.resolver.layout.body = arranger.block(&syntax.block, ROOT)?;
    Ok((arranger.resolver, arranger.rules))
}

impl Set {
    /// `None` if they are not of the variable's kind.
    pub fn values(&self, kind: &Kind) -> Option<Vec<Int>> {
        match (self, kind) {
            (Self::Characters(characters), Kind::Character) => {
                Some(characters.iter().map(|&character| character.into()).collect())
            }
            (Self::Numbers(numbers), Kind::Integer) => Some(numbers.clone()),
            (Self::Words(words), Kind::Word(all)) => words
                .iter()
                .map(|word| Some(all.iter().position(|known| known == word)? as Int))
                .collect(),
            _ => None,
        }
    }
}

impl Arranger<'_> {
    fn layout(&mut self) -> &mut Layout {
        &mut self.resolver.layout
    }

    fn block(&mut self, entries: &[Entry], axis: AxisId) -> Result<Vec<Item>> {
        let item = |entry: &Entry| match entry {
            Entry::Line(pieces) => Ok(Item::Line(self.fields(pieces, axis)?)),
            Entry::Repeat { role, times, body, span } => {
                self.repeat(*role, times, body, span, axis)
            }
            Entry::OneOf(branches) => self.one_of(branches, axis),
            Entry::Words(count, pieces) => {
                let count = self.count(count, axis)?;
                let axis = self.new_axis(axis, AxisKind::Rows, count);
                Ok(Item::Words { axis, fields: self.fields(pieces, axis)? })
            }
        };
        entries.iter().map(item).collect()
    }

    fn repeat(
        &mut self,
        role: AxisKind,
        times: &Times,
        body: &[Entry],
        span: &Span,
        parent: AxisId,
    ) -> Result<Item> {
        let (count, ending) = match times {
            Times::Count(node) => (self.count(node, parent)?, Ending::Counted),
            Times::UntilEof if parent != ROOT => {
                let hint = "it must come last, so nothing can repeat it";
                return error(span, "until eof cannot be inside a repeat", hint);
            }
            until => {
                let name = if role == AxisKind::Cases { "cases" } else { "lines" };
                let length = self.length(name, span, parent, Expr::Const(1), None)?;
                (
                    length,
                    if let Times::Until(line) = until {
                        Ending::Sentinel(line.clone())
                    } else {
                        Ending::EndOfFile
                    },
                )
            }
        };
        let axis = self.new_axis(parent, role, count);
        let body = self.block(body, axis)?;
        self.ended |= ending == Ending::EndOfFile;
        Ok(Item::Repeat { axis, body, ending })
    }

    fn new_axis(&mut self, parent: AxisId, role: AxisKind, count: Expr) -> AxisId {
        let branches = self.branch.clone();
        self.layout().axes.push(Axis { parent, role, count, branches });
        self.layout().axes.len() - 1
    }

    fn count(&mut self, node: &Node, parent: AxisId) -> Result<Expr> {
        let count = self.resolver.expr(node)?;
        let layout = &self.resolver.layout;
        let is_known = |node: &&Expr| match **node {
            Expr::Free(_) => false,
            Expr::Var(var) | Expr::At(var, _) => {
                !matches!(layout.vars[var].kind, Kind::Character | Kind::Decimal(_))
            }
            _ => node.fold().is_none_or(|fold| {
                !layout.is_under(
                    parent,
                    layout.descent(layout.folds[fold].within, layout.folds[fold].over)[0],
                )
            }),
        };
        if !count.nodes().iter().all(is_known)
            || !self
                .resolver
                .layout
                .axis_of([&count])
                .is_some_and(|axis| layout.is_under(parent, axis))
        {
            let hint = "a count uses earlier single numbers, or sum(a) of an earlier array";
            return error(&node.span, "this is not one number at this point of the input", hint);
        }
        Ok(count)
    }

    /// In `n lines: a[i]`, as in a triangle, `i` is the number of the row.
    fn array_length(&mut self, name: &Name, node: &Node, rows: AxisId) -> Result<Expr> {
        let (length, row) = (self.resolver.expr(node)?, Expr::Free(0));
        let layout = &self.resolver.layout;
        let case = layout.case_of(rows);
        let is_plain = |part: &&Expr| match part {
            Expr::Free(_) | Expr::At(..) => **part == row,
            _ => true,
        };
        let is_by_row = length.nodes().contains(&&row)
            && length.nodes().iter().all(is_plain)
            && layout.descent(case, rows).len() == 1
            && layout.axis_of([&length]).is_some_and(|axis| layout.is_under(case, axis));
        if !is_by_row {
            return self.count(node, rows);
        }
        let name = format!("len({})", name.text);
        let var = self.new_var(&name, &node.span, rows, Kind::Length, Hints::default())?;
        let comparison = Comparison::new(Expr::At(var, vec![row]), Relation::Equal, length);
        self.rules.push(Rule::new(&self.resolver.layout, comparison, case, &node.span));
        Ok(Expr::Var(var))
    }

    /// A variable for a length that only the text's shape shows.
    fn length(
        &mut self,
        name: &str,
        span: &Span,
        axis: AxisId,
        least: Expr,
        most: Option<Expr>,
    ) -> Result<Expr> {
        let floor = if let Expr::Const(least) = least { least } else { 0 };
        let length = Expr::Var(self.new_var(
            name,
            span,
            axis,
            Kind::Length,
            Hints { floor, ..Hints::default() },
        )?);
        for (relation, limit) in [(Relation::AtLeast, Some(least)), (Relation::AtMost, most)] {
            if let Some(limit) = limit {
                let comparison = Comparison::new(length.clone(), relation, limit);
                self.rules.push(Rule::new(&self.resolver.layout, comparison, axis, span));
            }
        }
        Ok(length)
    }

    fn new_var(
        &mut self,
        name: &str,
        span: &Span,
        axis: AxisId,
        kind: Kind,
        hints: Hints,
    ) -> Result<VarId> {
        if self.ended {
            return error(span, "nothing can follow a repeat until eof", "move this before it");
        }
        if self.resolver.spans.len() == MOST_VARIABLES {
            let hint = format!("a spec has at most {MOST_VARIABLES}; use an array");
            return error(span, "there are too many names", hint);
        }
        let branches = self.branch.clone();
        self.layout().vars.push(Var { name: name.to_owned(), axis, kind, branches, hints });
        self.resolver.spans.push(span.clone());
        Ok(self.resolver.spans.len() - 1)
    }

    /// From the first rule that gives it one.
    fn kind_of(&self, name: &str) -> Result<(Kind, Hints)> {
        let mut rules = self.syntax.rules.iter();
        let given = rules.find_map(|(statement, span)| statement.type_of(name, span).transpose());
        let promise =
            self.syntax.rules.iter().find_map(|(statement, _)| statement.promise_of(name));
        let text = |symbols: &[u8]| {
            let symbols = symbols.iter().map(|&symbol| symbol.into()).collect();
            (Kind::Character, Hints { symbols, ..Hints::default() })
        };
        let (kind, hints) = given.transpose()?.unwrap_or_else(|| match promise {
            Some(Promise::Balanced) => text(b"()"),
            Some(Promise::Numeral) => text(b"0123456789"),
            _ => (Kind::Integer, Hints::default()),
        });
        Ok((kind, Hints { promise, ..hints }))
    }

    /// A lone name is a string if a rule speaks of its length, its brackets or its digits.
    fn as_string(&self, piece: &Piece) -> Result<Option<Piece>> {
        let Piece::Scalar(name) = piece else { return Ok(None) };
        let (kind, hints) = self.kind_of(&name.text)?;
        let is_long = hints.promise.is_some() || self.syntax.measured.contains(&name.text);
        let span = name.span.start..name.span.end - 1;
        let number = |number| Node { term: Term::Number(number), span: span.clone() };
        Ok((kind == Kind::Character && is_long)
            .then(|| Piece::Array(name.clone(), number(1), Some(number(ENDLESS)))))
    }

    /// The variable of this name in an earlier branch of the same `one of`.
    fn shared_with_branch(&self, name: &Name) -> Result<Option<VarId>> {
        let Some(&var) = self.resolver.names.get(&name.text) else { return Ok(None) };
        match (&self.branch, &self.resolver.layout.vars[var].branches) {
            (Some(here), Some(there))
                if here.tag == there.tag && !there.among.contains(&here.among[0]) =>
            {
                Ok(Some(var))
            }
            _ => error(
                &name.span,
                format!("{} is already a name in this input", name.text),
                "give each value its own name",
            ),
        }
    }

    fn declare(&mut self, name: &Name, axis: AxisId) -> Result<VarId> {
        let (kind, hints) = self.kind_of(&name.text)?;
        let var = self.new_var(&name.text, &name.span, axis, kind, hints)?;
        self.resolver.names.insert(name.text.clone(), var);
        Ok(var)
    }

    fn join_branch(&mut self, var: VarId, array: Option<AxisId>) -> VarId {
        let among = self.branch.as_ref().map_or(Vec::new(), |branch| branch.among.clone());
        let layout = self.layout();
        let of_axis = array.and_then(|axis| layout.axes[axis].branches.as_mut());
        for branches in layout.vars[var].branches.iter_mut().chain(of_axis) {
            branches.among.extend(&among);
        }
        var
    }

    fn fields(&mut self, pieces: &[Piece], axis: AxisId) -> Result<Vec<Field>> {
        let mut fields = Vec::new();
        for (at, piece) in pieces.iter().enumerate() {
            let differs = |name: &Name| {
                error(
                    &name.span,
                    format!("{} has another shape in an earlier branch", name.text),
                    "give this one its own name",
                )
            };
            fields.push(match self.as_string(piece)?.as_ref().unwrap_or(piece) {
                Piece::Literal(text) => Field::Literal(text.clone()),
                Piece::Scalar(name) => match self.shared_with_branch(name)? {
                    Some(var) if self.layout().vars[var].axis != axis => return differs(name),
                    Some(var) => Field::Scalar(self.join_branch(var, None)),
                    None => Field::Scalar(self.declare(name, axis)?),
                },
                Piece::Array(name, least, most) => {
                    let least = match most {
                        None => self.array_length(name, least, axis)?,
                        Some(_) => self.count(least, axis)?,
                    };
                    if let Some(var) = self.shared_with_branch(name)? {
                        let own = self.layout().vars[var].axis;
                        if own == axis || most.is_some() || self.layout().axes[own].count != least {
                            return differs(name);
                        }
                        fields.push(Field::Array(self.join_branch(var, Some(own))));
                        continue;
                    }
                    let own = self.array_axis(name, least, most.as_ref(), axis)?;
                    let var = self.declare(name, own)?;
                    if most.is_some()
                        && at + 1 < pieces.len()
                        && self.layout().vars[var].kind != Kind::Character
                    {
                        let message = "an array of unstated length must end its line";
                        let hint = "state its length, or move what follows to the next line";
                        return error(&name.span, message, hint);
                    }
                    Field::Array(var)
                }
            });
        }
        Ok(fields)
    }

    fn array_axis(
        &mut self,
        name: &Name,
        least: Expr,
        most: Option<&Node>,
        parent: AxisId,
    ) -> Result<AxisId> {
        let count = match most {
            None => least,
            Some(most) => {
                let (span, most) = (name.span.start..most.span.end + 1, self.count(most, parent)?);
                self.doubt_indices(&name.text, &span, &least, &most);
                self.length(&format!("len({})", name.text), &span, parent, least, Some(most))?
            }
        };
        let layout = &self.resolver.layout;
        let is_twin = |&axis: &AxisId| {
            layout.axes[axis].role == AxisKind::Array
                && layout.axes[axis].count == count
                && layout.axes[axis].branches.is_none()
        };
        let twin = layout.children(parent).find(is_twin).filter(|_| self.branch.is_none());
        Ok(twin.unwrap_or_else(|| self.new_axis(parent, AxisKind::Array, count)))
    }

    /// Statements write `a[1..n]` for an array of `n` values.
    fn doubt_indices(&mut self, name: &str, span: &Span, least: &Expr, most: &Expr) {
        if let (&Expr::Const(first @ 0..=2), Some((count, offset))) = (least, most.var_offset()) {
            let count = &self.resolver.layout.vars[count].name;
            let plus = |offset: Int| {
                if offset == 0 { count.clone() } else { format!("{count}{offset:+}") }
            };
            let (limit, length) = (plus(offset), plus(offset + 1 - first));
            let reading = format!("any length from {first} to {limit}");
            let spelling = format!("{name}[{first}..1e9]` with the rule `len({name}) <= {limit}");
            let other = [&format!("exactly {length} values"), &format!("write `{name}[{length}]`")];
            self.resolver.doubts.push(Doubt::new(
                span,
                [&reading, &spelling],
                other.map(String::as_str),
            ));
        }
    }

    fn one_of(&mut self, lines: &[(Vec<Piece>, Span)], axis: AxisId) -> Result<Item> {
        let mut words: Vec<String> = Vec::new();
        for (pieces, span) in lines {
            match pieces.first() {
                Some(Piece::Literal(word)) if !words.contains(word) && !word.contains(' ') => {
                    words.push(word.clone())
                }
                _ => {
                    let hint = "as in \"1\" k u and \"2\" l r";
                    return error(span, "each branch must start with a word of its own", hint);
                }
            }
        }
        let hints = Hints { symbols: (0..words.len() as Int).collect(), ..Hints::default() };
        let tag =
            self.new_var("the line's first word", &lines[0].1, axis, Kind::Word(words), hints)?;
        let mut branches = Vec::new();
        for (number, (pieces, _)) in (0..).zip(lines) {
            self.branch = Some(Branches { tag, among: vec![number] });
            branches.push(self.fields(pieces, axis)?);
        }
        self.branch = None;
        Ok(Item::OneOf { tag, branches })
    }
}
