//! The independent test cases of an input that holds several.

use std::ops::Range;

use super::removal::{Removal, Repair, refit};
use super::{AxisId, AxisKind, Document, Layout, ROOT, TOP, VarId};

impl Layout {
    /// The repeat of test cases and the variable that counts them, if the input is just that.
    pub fn test_cases(&self) -> Option<(AxisId, VarId)> {
        let mut repeats = self.children(ROOT);
        let axis = repeats.next().filter(|&axis| self.axes[axis].role == AxisKind::Cases)?;
        let (count, 0) = self.axes[axis].count.var_offset()? else { return None };
        repeats.next().is_none().then_some((axis, count))
    }
}

impl Document {
    pub fn with_test_cases(&self, kept: Range<usize>) -> Option<Self> {
        let (axis, count) = self.layout.test_cases()?;
        let mut edited = self.clone();
        for positions in [kept.end..self.instances(axis), 0..kept.start] {
            if !positions.is_empty() {
                edited =
                    Removal { count, place: TOP, positions }.apply(&edited, Repair::Renumber)?;
            }
        }
        refit(edited)
    }
}
