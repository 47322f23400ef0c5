//! The layer of a breadth-first search, for the tuned solvers.

/// A flat list of cell numbers whose buffer is kept from layer to layer.
#[derive(Default)]
pub struct Frontier {
    slots: Vec<u32>,
    length: usize,
}

impl Frontier {
    pub fn cells(&self) -> &[u32] {
        &self.slots[..self.length]
    }

    pub fn is_empty(&self) -> bool {
        self.length == 0
    }

    pub fn clear(&mut self) {
        self.length = 0;
    }

    /// Makes room for `more` calls of [`Self::push_if`].
    #[inline]
    pub fn reserve(&mut self, more: usize) {
        if self.slots.len() < self.length + more {
            self.slots.resize(self.length + more, 0);
        }
    }

    pub fn start_at(&mut self, cell: usize) {
        self.clear();
        self.reserve(1);
        self.push_if(true, cell);
    }

    #[inline]
    pub fn push_if(&mut self, wanted: bool, cell: usize) {
        self.slots[self.length] = cell as u32;
        self.length += usize::from(wanted);
    }

    /// Becomes the cells at `offsets` from those of `from` that have none of the `blocked` bits,
    /// and gives them the `mark` bit.
    #[inline]
    pub fn spread<const N: usize>(
        &mut self,
        from: &[u32],
        offsets: [isize; N],
        flags: &mut [u8],
        blocked: u8,
        mark: u8,
    ) {
        self.clear();
        self.reserve(N * from.len());
        let (slots, mut length) = (self.slots.as_mut_slice(), 0);
        for &cell in from {
            for offset in offsets {
                let next = (cell as usize).wrapping_add_signed(offset);
                if flags[next] & blocked == 0 {
                    flags[next] |= mark;
                    slots[length] = next as u32;
                    length += 1;
                }
            }
        }
        self.length = length;
    }
}
