//! A rough type for each expression. It only spares the compiler most of the edits that it would refuse.

use super::{Code, assignment, binary, callee, is_number};
use crate::program::syntax::{Node, words};

const WHOLE_TYPES: &str = "int long short signed unsigned size_t int64_t uint64_t int32_t uint32_t \
    __int64 __int128 __int128_t byte Integer Long";
const LIST_TYPES: &str = "vector deque array valarray List ArrayList";
const GIVE_WHOLES: &str = "len size length strlen count indexOf find index int ord gcd __gcd \
    nextInt nextLong parseInt parseLong bisect_left bisect_right bitCount __builtin_popcount";
const GIVE_REALS: &str = "sqrt sqrtl cbrt pow log log2 log10 ceil floor round fabs hypot float";
const GIVE_THEIR_ARGUMENT: &str = "min max abs llabs";
/// In Python these give no number, and any other function may.
const GIVE_LISTS: &str = "input readline range list map sorted reversed str split strip rstrip set \
    dict tuple zip enumerate join deque defaultdict Counter format chr print append replace copy";
/// Aliases that go round in a circle are given up after this many steps.
const MOST_ALIASES: usize = 8;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Sort {
    Whole,
    Real,
    Char,
    Truth,
    List(Box<Sort>),
    Named(String),
    Unknown,
}

fn is_among(word: &str, list: &str) -> bool {
    list.split_whitespace().any(|known| known == word)
}

impl Sort {
    pub fn is_number(&self) -> bool {
        matches!(self, Self::Whole | Self::Real)
    }

    pub fn listed(self) -> Self {
        Self::List(Box::new(self))
    }

    pub(super) fn element(self) -> Self {
        match self {
            Self::List(element) => *element,
            _ => Self::Unknown,
        }
    }
}

impl Code<'_> {
    /// What a `typedef`, a `using` or a macro makes this name stand for.
    fn alias(&self, name: &str) -> Option<&str> {
        let by_macro = self.syntax.macros().find(|(own, _)| *own == name);
        let by_declaration = |node: Node<'_>| {
            let own = match node.kind() {
                "type_definition" => node.field("declarator")?,
                "alias_declaration" => node.field("name")?,
                _ => return None,
            };
            (own.text() == name).then_some(self.source(node.field("type")?))
        };
        let declared = || self.syntax.root().parts().into_iter().find_map(by_declaration);
        by_macro.map(|(_, body)| body.text()).or_else(declared)
    }

    pub(super) fn sort_of_type(&self, text: &str) -> Sort {
        self.sort_within(text, MOST_ALIASES)
    }

    fn sort_within(&self, text: &str, aliases: usize) -> Sort {
        let text = text.trim().trim_start_matches("std::");
        if let Some(element) = text.strip_suffix("[]") {
            return self.sort_within(element, aliases).listed();
        }
        if let Some((name, element)) = text.strip_suffix('>').and_then(|text| text.split_once('<'))
            && is_among(name.trim(), LIST_TYPES)
        {
            return self.sort_within(element, aliases).listed();
        }
        let has = |list: &str| !text.contains('<') && words(text).any(|word| is_among(word, list));
        match text {
            "auto" | "var" => Sort::Unknown,
            "string" => Sort::Char.listed(),
            _ if has("double float Double") => Sort::Real,
            _ if has("char Character") => Sort::Char,
            _ if has("bool boolean") => Sort::Truth,
            _ if has(WHOLE_TYPES) => Sort::Whole,
            _ => match self.alias(text) {
                Some(meaning) if aliases > 0 => self.sort_within(meaning, aliases - 1),
                _ => Sort::Named(text.replace(' ', "")),
            },
        }
    }

    /// In Python, whatever is not seen to be a list counts as a whole number.
    pub fn sort_of(&self, node: Node<'_>) -> Sort {
        let first_part = || node.parts().first().map_or(Sort::Unknown, |&part| self.sort_of(part));
        let last_part = || node.parts().last().map_or(Sort::Unknown, |&part| self.sort_of(part));
        if let Some((left, operator, right)) = binary(node) {
            return self.sort_of_binary(left, operator.text(), right);
        }
        if let Some((target, ..)) = assignment(node) {
            return self.sort_of(target);
        }
        if let Some(name) = callee(node) {
            return self.sort_of_call(node, name);
        }
        match node.kind() {
            _ if is_number(node) && node.text().contains('.') => Sort::Real,
            _ if is_number(node) => Sort::Whole,
            "identifier" => self.variable(node).map_or(Sort::Unknown, |one| one.sort.clone()),
            "char_literal" | "character_literal" => Sort::Char,
            "true" | "false" | "not_operator" | "comparison_operator" => Sort::Truth,
            "unary_expression" if node.text().starts_with('!') => Sort::Truth,
            "parenthesized_expression" | "unary_expression" | "unary_operator" => last_part(),
            "conditional_expression" | "ternary_expression" => last_part(),
            "update_expression" => first_part(),
            "cast_expression" => self.sort_of_type(node.field("type").map_or("", Node::text)),
            "subscript" if node.parts().iter().any(|part| part.kind() == "slice") => first_part(),
            "subscript" | "attribute" => Sort::Whole,
            "subscript_expression" | "array_access" => first_part().element(),
            "field_access" | "field_expression" => self.sort_of_member(node),
            "string"
            | "list"
            | "tuple"
            | "set"
            | "dictionary"
            | "list_comprehension"
            | "set_comprehension"
            | "dictionary_comprehension" => Sort::Unknown.listed(),
            _ => Sort::Unknown,
        }
    }

    fn sort_of_binary(&self, left: Node<'_>, operator: &str, right: Node<'_>) -> Sort {
        if is_among(operator, "< <= > >= == != && || and or in") {
            return Sort::Truth;
        }
        match (self.sort_of(left), self.sort_of(right)) {
            (Sort::Whole | Sort::Char, Sort::Whole | Sort::Char) => Sort::Whole,
            (left, right) if left.is_number() && right.is_number() => Sort::Real,
            (list @ Sort::List(_), _) | (_, list @ Sort::List(_)) if self.is_python() => list,
            _ if is_among(operator, "* / % -") => Sort::Whole,
            _ => Sort::Unknown,
        }
    }

    fn sort_of_call(&self, call: Node<'_>, name: &str) -> Sort {
        let own = self.variables.iter().find(|one| one.is_function && one.name == name);
        let first_argument = call.field("arguments").and_then(|list| list.parts().first().copied());
        match (own, first_argument, call.field("object")) {
            _ if self.is_python() && is_among(name, GIVE_LISTS) => Sort::Unknown.listed(),
            _ if is_among(name, GIVE_REALS) => Sort::Real,
            _ if self.is_python() => Sort::Whole,
            (Some(function), ..) => function.sort.clone(),
            (_, Some(first), _) if is_among(name, GIVE_THEIR_ARGUMENT) => self.sort_of(first),
            (.., Some(list)) if name == "get" => self.sort_of(list).element(),
            _ if name == "charAt" => Sort::Char,
            _ if is_among(name, GIVE_WHOLES) => Sort::Whole,
            _ => Sort::Unknown,
        }
    }

    /// Any field of that name will do.
    fn sort_of_member(&self, access: Node<'_>) -> Sort {
        let name = access.field("field").map_or("", Node::text);
        match self.variables.iter().find(|one| one.is_field && one.name == name) {
            Some(field) => field.sort.clone(),
            None if is_among(name, "length first second") => Sort::Whole,
            None => Sort::Unknown,
        }
    }
}
