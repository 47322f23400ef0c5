//! How an input's text is arranged: its variables, what repeats, and the order in which it is printed.

use super::{Expr, Fold, FoldId, Int, Op};

pub type VarId = usize;
pub type AxisId = usize;

/// The whole input, which has one instance and is its own parent.
pub const ROOT: AxisId = 0;

#[derive(Clone)]
pub struct Layout {
    pub vars: Vec<Var>,
    /// Parents come before their children.
    pub axes: Vec<Axis>,
    pub folds: Vec<Fold>,
    pub body: Vec<Item>,
    /// The pairs of variables that are the two ends of an edge.
    pub edges: Vec<(VarId, VarId)>,
}

/// Something that repeats. Arrays of the same length in the same place share one.
#[derive(Clone)]
pub struct Axis {
    pub parent: AxisId,
    pub role: AxisKind,
    /// How many instances there are under each instance of the parent.
    pub count: Expr,
    pub branches: Option<Branches>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AxisKind {
    /// Rules hold within each instance separately. The root is one too.
    Cases,
    Rows,
    Array,
}

/// The branches of a `one of` in which something appears, and the variable that says which a row took.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Branches {
    pub tag: VarId,
    pub among: Vec<Int>,
}

#[derive(Clone)]
pub struct Var {
    pub name: String,
    pub axis: AxisId,
    pub kind: Kind,
    pub branches: Option<Branches>,
    pub hints: Hints,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Kind {
    Integer,
    /// With this many places. The value counts units of the last.
    Decimal(u32),
    Character,
    /// The value is an index into these.
    Word(Vec<String>),
    /// A count that the text does not print, as of `s[1..9]` or `until eof`.
    Length,
}

/// What the shrinker should know about a variable. A wrong hint wastes edits, and does no other harm.
#[derive(Clone, Default)]
pub struct Hints {
    /// The simplest value, and the largest.
    pub floor: Int,
    pub ceiling: Int,
    /// Every value that it may take, the simplest first; empty if it takes a range.
    pub symbols: Vec<Int>,
    /// The symbols that occur exactly once.
    pub markers: Vec<Int>,
    /// The count whose positions it names, and the number of the first position.
    pub index_into: Option<(VarId, Int)>,
    pub promise: Option<Promise>,
}

/// What most edits of a value would break.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Promise {
    Prime,
    Balanced,
    Numeral,
}

#[derive(Clone)]
pub enum Item {
    Line(Vec<Field>),
    Repeat {
        axis: AxisId,
        body: Vec<Item>,
        ending: Ending,
    },
    OneOf {
        tag: VarId,
        branches: Vec<Vec<Field>>,
    },
    /// A repeat whose rows share one line.
    Words {
        axis: AxisId,
        fields: Vec<Field>,
    },
}

#[derive(Clone)]
pub enum Field {
    Literal(String),
    Scalar(VarId),
    Array(VarId),
}

#[derive(Clone, PartialEq, Eq)]
pub enum Ending {
    Counted,
    Sentinel(String),
    EndOfFile,
}

impl Hints {
    pub fn weight(&self, value: Int) -> u128 {
        match self.symbols.iter().position(|&symbol| symbol == value) {
            Some(position) => position as u128,
            None => value
                .abs_diff(self.floor)
                .saturating_mul(2)
                .saturating_add(u128::from(value < self.floor)),
        }
    }
}

impl Var {
    pub fn show(&self, value: Int) -> String {
        match &self.kind {
            Kind::Character => format!("'{}'", char::from(value as u8)),
            Kind::Word(words) => format!("\"{}\"", words[value as usize]),
            &Kind::Decimal(places) => decimal(value, places),
            _ => value.to_string(),
        }
    }
}

pub fn decimal(units: Int, places: u32) -> String {
    let (sign, unit) = (if units < 0 { "-" } else { "" }, 10u128.pow(places));
    let (size, places) = (units.unsigned_abs(), places as usize);
    format!("{sign}{}.{:0places$}", size / unit, size % unit)
}

fn has_ending(items: &[Item], is_wanted: fn(&Ending) -> bool) -> bool {
    items.iter().any(|item| match item {
        Item::Repeat { body, ending, .. } => is_wanted(ending) || has_ending(body, is_wanted),
        _ => false,
    })
}

impl Layout {
    /// Whether any of its lists ends in this way.
    pub fn has_ending(&self, is_wanted: fn(&Ending) -> bool) -> bool {
        has_ending(&self.body, is_wanted)
    }

    /// `axis`, its parent, and so on up to the root.
    pub fn lineage(&self, axis: AxisId) -> impl Iterator<Item = AxisId> {
        std::iter::successors(Some(axis), |&axis| (axis != ROOT).then(|| self.axes[axis].parent))
    }

    pub fn is_under(&self, axis: AxisId, ancestor: AxisId) -> bool {
        self.lineage(axis).any(|axis| axis == ancestor)
    }

    /// The nearest case that `axis` is, or is part of.
    pub fn case_of(&self, axis: AxisId) -> AxisId {
        self.lineage(axis).find(|&axis| self.axes[axis].role == AxisKind::Cases).unwrap_or(ROOT)
    }

    /// The axes from just below `ancestor` down to `axis`.
    pub fn descent(&self, ancestor: AxisId, axis: AxisId) -> Vec<AxisId> {
        let mut axes: Vec<_> = self.lineage(axis).take_while(|&axis| axis != ancestor).collect();
        axes.reverse();
        axes
    }

    /// The deepest axis that the expressions depend on, unless two are unrelated.
    pub fn axis_of<'a>(&self, exprs: impl IntoIterator<Item = &'a Expr>) -> Option<AxisId> {
        let axes = exprs.into_iter().flat_map(Expr::nodes).filter_map(|node| match *node {
            Expr::Var(var) => Some(self.vars[var].axis),
            Expr::At(var, _) => Some(self.case_of(self.vars[var].axis)),
            _ => node.fold().map(|fold| self.folds[fold].within),
        });
        axes.into_iter().try_fold(ROOT, |deepest, axis| {
            self.is_under(axis.max(deepest), axis.min(deepest)).then_some(axis.max(deepest))
        })
    }

    /// How many instances of `over` lie under one of `within`, where every run is equally long.
    pub fn size(&self, within: AxisId, over: AxisId) -> Expr {
        let counts =
            self.descent(within, over).into_iter().map(|axis| self.axes[axis].count.clone());
        counts.fold(Expr::Const(1), |size, count| Expr::binary(Op::Multiply, size, count))
    }

    /// The number of values of `var` under one instance of `within`, if one expression gives it.
    pub fn even_size(&self, var: VarId, within: AxisId) -> Option<Expr> {
        let size = self.size(within, self.vars[var].axis);
        let is_even = self.is_under(within, self.axis_of([&size])?);
        (is_even && self.vars[var].branches.is_none()).then_some(size)
    }

    pub fn fold(&mut self, op: Op, body: Expr, over: AxisId, within: AxisId) -> FoldId {
        let fold = Fold { op, body, over, within, size: self.size(within, over) };
        let folds = &mut self.folds;
        folds.iter().position(|known| *known == fold).unwrap_or_else(|| {
            folds.push(fold);
            folds.len() - 1
        })
    }

    /// The case around the repeat `over`. A name of the case itself is taken across all cases.
    pub fn enclosing_case(&self, over: AxisId) -> AxisId {
        self.case_of(self.axes[over].parent)
    }

    /// Whether the variable is a plain array or column, which one index runs over.
    pub fn is_sequence(&self, var: VarId) -> bool {
        self.vars[var].branches.is_none() && self.dimensions(var).len() == 1
    }

    /// The axes that a variable's indices run over.
    pub fn dimensions(&self, var: VarId) -> Vec<AxisId> {
        let axis = self.vars[var].axis;
        self.descent(self.case_of(axis), axis)
    }

    pub fn children(&self, axis: AxisId) -> impl Iterator<Item = AxisId> {
        (ROOT + 1..self.axes.len()).filter(move |&child| self.axes[child].parent == axis)
    }

    pub fn vars_on(&self, axis: AxisId) -> impl Iterator<Item = VarId> {
        (0..self.vars.len()).filter(move |&var| self.vars[var].axis == axis)
    }

    /// Whether the variable decides how often something repeats.
    pub fn is_count(&self, var: VarId) -> bool {
        self.axes.iter().any(|axis| axis.count.mentions(var))
    }

    /// The variable in which the length of an axis is noted, if the text does not state it.
    pub fn hidden_length(&self, axis: AxisId) -> Option<VarId> {
        match self.axes[axis].count {
            Expr::Var(var) if self.vars[var].kind == Kind::Length => Some(var),
            _ => None,
        }
    }

    /// For an array in every row of a repeat: the axis that each whole grid lies under.
    pub fn grid_owner(&self, var: VarId) -> Option<AxisId> {
        let columns = &self.axes[self.vars[var].axis];
        let rows = &self.axes[columns.parent];
        let is_even =
            columns.count.all_vars().iter().all(|&count| self.vars[count].axis != columns.parent);
        (columns.role == AxisKind::Array
            && rows.role == AxisKind::Rows
            && is_even
            && columns.branches.is_none())
        .then_some(rows.parent)
    }
}
