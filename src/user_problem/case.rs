//! An input of a user's problem: typed values where there is a spec, and otherwise text.

use std::hash::{Hash, Hasher};

use crate::document::Document;
use crate::document::text::Text;
use crate::engine::{Case, Complexity};

#[derive(Clone)]
pub struct UserCase {
    pub(super) form: Form,
    /// The user's generator printed it just so, and so vouches for it.
    pub(super) is_printed: bool,
}

#[derive(Clone, Hash)]
pub(super) enum Form {
    Typed(Document),
    Plain(Text),
}

impl From<Document> for UserCase {
    fn from(document: Document) -> Self {
        Self { form: Form::Typed(document), is_printed: false }
    }
}

impl From<Text> for UserCase {
    fn from(text: Text) -> Self {
        Self { form: Form::Plain(text), is_printed: false }
    }
}

impl UserCase {
    pub(super) fn document(&self) -> Option<&Document> {
        match &self.form {
            Form::Typed(document) => Some(document),
            Form::Plain(_) => None,
        }
    }
}

impl Hash for UserCase {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.form.hash(state);
    }
}

macro_rules! of_either_form {
    ($case:expr, $method:ident($($argument:expr)?)) => {
        match &$case.form {
            Form::Typed(document) => document.$method($($argument)?),
            Form::Plain(text) => text.$method($($argument)?),
        }
    };
}

impl Case for UserCase {
    fn write(&self, text: &mut Vec<u8>) {
        of_either_form!(self, write(text))
    }

    fn elements(&self) -> u64 {
        of_either_form!(self, elements())
    }

    fn complexity(&self) -> Complexity {
        of_either_form!(self, complexity())
    }

    fn size_label(&self) -> String {
        of_either_form!(self, size_label())
    }

    fn magnitudes(&self) -> Vec<u8> {
        of_either_form!(self, magnitudes())
    }
}
