//! An input of a user's problem: typed values where there is a spec, and otherwise text.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use crate::document::Document;
use crate::document::text::Text;
use crate::engine::{Case, Complexity};

#[derive(Clone)]
pub struct UserCase {
    pub(super) form: Form,
    /// The user's generator printed it just so, and so vouches for it.
    pub(super) is_printed: bool,
    /// The text that a page gives it, where that is not how the spec would print it.
    pub(super) written: Option<Arc<[u8]>>,
}

#[derive(Clone, Hash)]
pub(super) enum Form {
    Typed(Document),
    Plain(Text),
}

impl From<Document> for UserCase {
    fn from(document: Document) -> Self {
        Self { form: Form::Typed(document), is_printed: false, written: None }
    }
}

impl From<Text> for UserCase {
    fn from(text: Text) -> Self {
        Self { form: Form::Plain(text), is_printed: false, written: None }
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
        match &self.written {
            Some(written) => text.extend_from_slice(written),
            None => of_either_form!(self, write(text)),
        }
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
