//! A list of fixed capacity that is `Copy`, as a game must be, and that reports overflow.

use std::fmt;
use std::ops::{Deref, DerefMut};

#[derive(Clone, Copy)]
#[repr(C)] // The length shares a cache line with the first items.
pub struct List<T, const N: usize> {
    len: u16,
    items: [T; N],
}

impl<T: Copy + Default, const N: usize> Default for List<T, N> {
    fn default() -> Self {
        List { len: 0, items: [T::default(); N] }
    }
}

impl<T: Copy, const N: usize> List<T, N> {
    pub fn len(&self) -> usize {
        usize::from(self.len)
    }

    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// The first `M` places, of which those past the end hold anything.
    #[inline]
    pub fn padded<const M: usize>(&self) -> &[T; M] {
        self.items.first_chunk().expect("the list has that many places")
    }

    /// Adds an item to a list that cannot fill up.
    pub fn push(&mut self, item: T) {
        self.items[usize::from(self.len)] = item;
        self.len += 1;
    }

    /// Adds the item if `wanted`, without a branch. There must be room either way.
    #[inline(always)]
    pub fn push_if(&mut self, wanted: bool, item: T) {
        self.push_some(wanted.into(), [item]);
    }

    /// Adds the first `count` of the items, without a branch. There must be room for them all.
    #[inline(always)]
    pub fn push_some<const M: usize>(&mut self, count: usize, items: [T; M]) {
        let len = self.len();
        self.items[len..len + M].copy_from_slice(&items);
        self.len = (len + count) as u16;
    }

    /// For each of the low 8 bits of `wanted` that is set, adds the first `count` items of that bit's group.
    #[inline(always)]
    pub fn push_groups<const M: usize>(
        &mut self,
        wanted: u64,
        count: usize,
        group: impl Fn(usize) -> [T; M],
    ) {
        let (start, mut added) = (self.len(), 0);
        let room = &mut self.items[start..start + 7 * count + M];
        for bit in 0..8 {
            room[added..added + M].copy_from_slice(&group(bit));
            added += count * (wanted >> bit & 1) as usize;
        }
        self.len = (start + added) as u16;
    }

    /// Whether there was room.
    #[must_use]
    pub fn try_push(&mut self, item: T) -> bool {
        let fits = self.len() < N;
        if fits {
            self.push(item);
        }
        fits
    }

    pub fn remove(&mut self, index: usize) -> T {
        let (item, len) = (self[index], self.len());
        if index + 1 < len {
            self.items.copy_within(index + 1..len, index);
        }
        self.len -= 1;
        item
    }

    #[inline]
    pub fn copy_from(&mut self, other: &Self) {
        self.len = other.len;
        self.copy_from_slice(other);
    }

    pub fn clear(&mut self) {
        self.len = 0;
    }

    pub fn retain(&mut self, mut keep: impl FnMut(&mut T) -> bool) {
        for index in 0..usize::from(std::mem::take(&mut self.len)) {
            let mut item = self.items[index];
            let wanted = keep(&mut item);
            self.push_if(wanted, item);
        }
    }
}

impl<T: Copy + Default, const N: usize> List<T, N> {
    /// The list of the items, unless one is an error or there are too many.
    pub fn try_collect(items: impl IntoIterator<Item = Result<T, String>>) -> Result<Self, String> {
        let mut list = Self::default();
        for item in items {
            if !list.try_push(item?) {
                return Err(format!("a list has more than {N} entries"));
            }
        }
        Ok(list)
    }
}

impl<T, const N: usize> Deref for List<T, N> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.items[..usize::from(self.len)]
    }
}

impl<T, const N: usize> DerefMut for List<T, N> {
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.items[..usize::from(self.len)]
    }
}

impl<T: PartialEq, const N: usize> PartialEq for List<T, N> {
    fn eq(&self, other: &Self) -> bool {
        **self == **other
    }
}

impl<T: Eq, const N: usize> Eq for List<T, N> {}

impl<T: fmt::Debug, const N: usize> fmt::Debug for List<T, N> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        (**self).fmt(f)
    }
}
