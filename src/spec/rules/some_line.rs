//! `some "add"`: at least one line of a `one of` has that form.

use crate::document::{AxisId, Expr, Int, Kind, Layout, Place, VarId};
use crate::spec::compile::{Compiler, Parsed, Statement};
use crate::spec::error::{Result, Span, error};
use crate::spec::inspector::{Checked, Inspector, overall};
use crate::spec::rule::{Comparison, Constraint, Draft, Rule, all_of_kind};
use crate::spec::syntax::Relation;
use crate::spec::syntax::cursor::Cursor;

struct Written(String);

struct SomeLine {
    tag: VarId,
    form: Int,
}

pub fn parse(cursor: &mut Cursor<'_>) -> Parsed {
    if cursor.tokens.len() != 2 {
        return Ok(None);
    }
    Ok(cursor.text_after("some").map(|word| Box::new(Written(word)) as _))
}

impl Statement for Written {
    fn compile(&self, compiler: &mut Compiler, span: &Span) -> Result<()> {
        let (layout, names) = (compiler.layout(), &compiler.resolver.names);
        let form_of = |tag: VarId| match &layout.vars[tag].kind {
            // A tag has no name that a rule could use.
            Kind::Word(words) if !names.contains_key(&layout.vars[tag].name) => {
                Some(SomeLine { tag, form: words.iter().position(|word| *word == self.0)? as Int })
            }
            _ => None,
        };
        let Some(rule) = (0..layout.vars.len()).find_map(form_of) else {
            return error(span, "no form of line starts with this word", "name a form of a one of");
        };
        let case = layout.enclosing_case(layout.vars[rule.tag].axis);
        compiler.push(rule, case, span)
    }
}

impl SomeLine {
    fn wanted_forms(&self, rules: &[Rule]) -> Vec<Int> {
        let siblings = all_of_kind::<Self>(rules).filter(|rule| rule.tag == self.tag);
        let mut forms: Vec<Int> = siblings.map(|rule| rule.form).collect();
        forms.sort_unstable();
        forms.dedup();
        forms
    }
}

impl Constraint for SomeLine {
    fn check(&self, inspector: &Inspector<'_>, place: Place) -> Checked {
        if inspector.values(self.tag, place).any(|(_, form)| form == self.form) {
            return Ok(());
        }
        overall("no line has that form")
    }

    fn implies(&self, layout: &mut Layout, rules: &[Rule], axis: AxisId) -> Vec<Comparison> {
        let least = Expr::Const(self.wanted_forms(rules).len() as Int);
        let lines = layout.even_size(self.tag, axis);
        lines.map(|lines| Comparison::new(lines, Relation::AtLeast, least)).into_iter().collect()
    }

    fn proposes(&self) -> &[VarId] {
        std::slice::from_ref(&self.tag)
    }

    /// The forms come in uneven shares, either mixed or each in one run.
    fn propose(
        &self,
        draft: &mut dyn Draft,
        rules: &[Rule],
        owner: Place,
    ) -> Option<Vec<Vec<Int>>> {
        let lines = draft.document().span(self.tag, owner).len();
        let (forms, (mut dice, _)) = (draft.range(self.tag).1 as usize + 1, draft.recipe(self.tag));
        let urn: Vec<usize> = (0..2 * forms).map(|_| dice.below(forms)).collect();
        let mut column = self.wanted_forms(rules);
        let others = lines.checked_sub(column.len())?;
        column.extend((0..others).map(|_| dice.pick(&urn) as Int));
        if dice.one_in(3) {
            column.sort_unstable();
        } else {
            dice.shuffle(&mut column);
        }
        Some(vec![column])
    }
}
