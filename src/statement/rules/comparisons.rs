//! Formulas and limits.

use super::{Lowering, Promise, alphabet, is_huge, order, rule, typing};
use crate::infer::outline::{Field, FieldKind};
use crate::spec::{Node, Relation, Term};
use crate::statement::chain::Chain;
use crate::statement::facts::{Claim, Scope};
use crate::statement::indices::{Indexed, is_guard};
use crate::statement::terms::Run;

/// Limits on a string are on its digits, or on the number that they make.
pub(super) fn of_digits(field: &Field, texts: &[&Field], chain: &Chain) -> Option<Vec<Promise>> {
    let ends = [chain.groups.first()?, chain.groups.last()?]
        .map(|group| group[0].as_number().filter(|digit| (0..=9).contains(digit)));
    match ends {
        [Some(low), Some(high)]
            if chain.relations == [Relation::AtMost; 2]
                && field.kind != FieldKind::String(None) =>
        {
            let digits: Vec<u8> = (low..=high).map(|digit| b'0' + digit as u8).collect();
            Some(texts.iter().map(|field| alphabet(field, &digits)).collect())
        }
        _ if field.kind == FieldKind::String(None) && chain.nodes().any(is_huge) => {
            let types = texts.iter().map(|field| typing(field, format!("number {}", field.name)));
            Some(types.chain([rule(chain.to_string())]).collect())
        }
        _ => None,
    }
}

impl Lowering<'_> {
    pub(super) fn compare(
        &self,
        left: Node,
        relation: Relation,
        right: Node,
    ) -> Option<Vec<Promise>> {
        let relation = if self.fact.is_denied { relation.negated() } else { relation };
        let is_lower_limit = matches!(relation, Relation::AtLeast | Relation::Greater);
        self.comparisons(vec![if is_lower_limit {
            Chain::of(right, relation.mirrored(), left)
        } else {
            Chain::of(left, relation, right)
        }])
    }

    pub(super) fn limit(&self, subject: Node, limits: &[(Relation, Node)]) -> Option<Vec<Promise>> {
        match limits {
            [(relation, limit)] => self.compare(subject, *relation, self.resolve(limit)?),
            [(above, low), (below, high)] if !self.fact.is_denied => {
                let groups =
                    vec![vec![self.resolve(low)?], vec![subject], vec![self.resolve(high)?]];
                self.comparisons(vec![Chain { groups, relations: vec![above.mirrored(), *below] }])
            }
            _ => None,
        }
    }

    pub(super) fn formula(&self, chains: &[Chain]) -> Option<Vec<Promise>> {
        let (mut promises, mut chains) = (Vec::new(), chains.to_vec());
        for (at, group) in chains[0].groups.clone().iter().enumerate() {
            let Some((relation, run)) =
                Run::of(&group[0]).and_then(|run| Some((run.order()?, run)))
            else {
                continue;
            };
            let array = self.resolve(&group[0]).filter(|_| chains.len() == 1)?;
            promises.push(order(array.as_element()?.0, self.dimensions(&array).len(), relation));
            // In `0 = a_1 < … < a_n`, only the first is 0.
            for (link, other, end) in
                [(at.wrapping_sub(1), at.wrapping_sub(1), run.first), (at, at + 1, run.last)]
            {
                if chains[0].relations.get(link) == Some(&Relation::Equal) {
                    promises.extend(self.compare(
                        self.resolve(&end)?,
                        Relation::Equal,
                        self.resolve(&chains[0].groups[other][0])?,
                    )?);
                    chains[0].relations[link] = if relation.then(Relation::Less).is_some() {
                        Relation::AtMost
                    } else {
                        Relation::AtLeast
                    };
                }
            }
        }
        // `A = (A_1, …, A_N)` only gives a name.
        let resolved: Vec<Chain> = chains
            .iter()
            .map(|chain| chain.map(|node| self.resolve(node)))
            .collect::<Option<_>>()?;
        if resolved[0].links().iter().any(|(left, _, right)| left != right) {
            promises.extend(self.comparisons(resolved)?);
        }
        Some(promises)
    }

    pub(super) fn indexed(&self, chains: Vec<Chain>) -> Option<Indexed<'_>> {
        let guards: Vec<Chain> = self
            .guards
            .iter()
            .map(|guard| guard.map(|node| self.resolve(node)))
            .collect::<Option<_>>()?;
        let guards = guards.iter().flat_map(Chain::links).collect();
        let mut indexed =
            Indexed { chains, guards, free: &self.free, outline: &self.names.outline };
        indexed.drop_idle_guards();
        Some(indexed)
    }

    /// At least one of the chains holds.
    pub(super) fn comparisons(&self, mut chains: Vec<Chain>) -> Option<Vec<Promise>> {
        for condition in self.fact.conditions.iter().filter(|chain| !is_guard(chain, &self.free)) {
            let links = condition.map(|node| self.resolve(node))?.links();
            chains.splice(
                ..0,
                links
                    .into_iter()
                    .map(|(left, relation, right)| Chain::of(left, relation.negated(), right)),
            );
        }
        let indexed = self.indexed(
            chains
                .iter()
                .map(|chain| chain.map(|node| Some(self.with_totals(node))))
                .collect::<Option<_>>()?,
        )?;
        if let Some(promise) = self.all_different(&indexed) {
            return Some(vec![promise]);
        }
        let (chains, guards) = indexed.in_spec()?;
        if let [chain] = &chains[..]
            && self.is_in_the_lines(chain)
        {
            return Some(Vec::new());
        }
        let texts: Vec<&Field> = chains
            .iter()
            .flat_map(Chain::nodes)
            .filter_map(|node| self.names.field_of(node))
            .filter(|field| field.is_text())
            .collect();
        if self.compares_whole_arrays(&chains, &indexed) {
            return None;
        }
        if let ([field, ..], [chain]) = (&texts[..], &chains[..])
            && guards.is_empty()
            && let Some(promises) = of_digits(field, &texts, chain)
        {
            return Some(promises);
        }
        let as_written = |node: &Node| match node.as_number() {
            Some(digit @ 0..=9) if !texts.is_empty() => {
                Some(Term::Character(b'0' + digit as u8).into())
            }
            _ => Some(node.clone()),
        };
        let alternatives: Vec<String> = chains
            .iter()
            .filter_map(|chain| chain.map(as_written))
            .map(|chain| chain.to_string())
            .collect();
        let links = chains[0]
            .links()
            .into_iter()
            .map(|(left, relation, right)| Chain::of(left, relation, right).to_string());
        let links = (chains.len() == 1
            && guards.is_empty()
            && texts.is_empty()
            && chains[0].relations.len() > 1)
            .then(|| links.collect::<Vec<_>>().join("; "));
        Some(vec![Promise { links, ..rule(alternatives.join(" or ") + &guards) }])
    }

    /// `a ≠ b` of two arrays is about one place, and not about all.
    fn compares_whole_arrays(&self, chains: &[Chain], indexed: &Indexed) -> bool {
        let is_sequence = |field: &Field| {
            field.run.is_some() || field.kind != FieldKind::Character && field.is_text()
        };
        let is_whole = |node: &Node| {
            node.as_name().is_some()
                && self.dimensions(node).len() == 1
                && self.names.field_of(node).is_some_and(is_sequence)
        };
        let has_whole = |chain: &Chain| chain.nodes().any(is_whole);
        chains.iter().any(|chain| chain.relations.contains(&Relation::Unequal) && has_whole(chain))
            && indexed.chains.iter().any(has_whole)
            && matches!(self.fact.claim, Claim::Formula(_))
    }

    /// `|s| = n`, where the lines already say `s[n]`.
    pub(super) fn is_in_the_lines(&self, chain: &Chain) -> bool {
        let [(length, Relation::Equal, count)] = &chain.links()[..] else { return false };
        let is_length = matches!(&length.term, Term::Call(function, _) if ["|", "len"].contains(&function.as_str()));
        length == count
            || is_length
                && self
                    .dimensions(&length.parts()[0])
                    .last()
                    .is_some_and(|extent| extent.count == *count)
    }

    /// A sum of what each case has once is over the cases.
    pub(super) fn with_totals(&self, node: &Node) -> Node {
        let Term::Call(function, parts) = &node.term else {
            return node
                .map_parts(|part| Some(self.with_totals(part)))
                .unwrap_or_else(|| node.clone());
        };
        let has_cases = self
            .names
            .outline
            .lines
            .iter()
            .any(|line| line.repeats.iter().any(|repeat| repeat.is_cases));
        let is_single = |part: &Node| {
            self.dimensions(part).len()
                <= usize::from(self.names.field_of(part).is_some_and(Field::is_text))
        };
        let is_over_cases = self.fact.scopes.contains(&Scope::AllCases)
            || parts.iter().flat_map(Node::nodes).all(is_single);
        if function == "sum" && has_cases && is_over_cases {
            Node::call("total", parts.clone())
        } else {
            node.clone()
        }
    }
}
