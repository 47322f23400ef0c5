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

    /// For at most `more` calls of [`Appender::push_if`].
    #[inline]
    pub fn with_room(&mut self, more: usize) -> Appender<'_> {
        if self.slots.len() < self.length + more {
            self.slots.resize(self.length + more, 0);
        }
        Appender { slots: &mut self.slots, length: self.length, result: &mut self.length }
    }

    pub fn start_at(&mut self, cell: usize) {
        self.clear();
        self.with_room(1).push_if(true, cell);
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
        let mut onto = self.with_room(N * from.len());
        for &cell in from {
            let around = offsets.map(|offset| (cell as usize).wrapping_add_signed(offset));
            for (next, before) in around.into_iter().zip(around.map(|next| flags[next])) {
                let is_new = before & blocked == 0;
                onto.push_if(is_new, next);
                flags[next] = before | (mark * u8::from(is_new));
            }
        }
    }
}

/// Keeps the length in a register while a layer is filled.
pub struct Appender<'a> {
    slots: &'a mut [u32],
    length: usize,
    result: &'a mut usize,
}

impl Appender<'_> {
    #[inline]
    pub fn push_if(&mut self, wanted: bool, cell: usize) {
        self.slots[self.length] = cell as u32;
        self.length += usize::from(wanted);
    }
}

impl Drop for Appender<'_> {
    fn drop(&mut self) {
        *self.result = self.length;
    }
}
