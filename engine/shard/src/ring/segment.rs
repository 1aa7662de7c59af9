//! A mapping of shared memory, which other processes may write to at any moment.
//!
//! So nothing here gives a reference to ordinary data in it. A value is copied out before it is looked at, and every
//! bit pattern is valid for its type. A peer that breaks the protocol can change what is read, and nothing more.

use memmap2::{MmapOptions, MmapRaw};
use rustix::io::Errno;
use rustix::mm::{Advice, madvise};
use std::fs::OpenOptions;
use std::path::Path;
use zerocopy::{FromBytes, Immutable, IntoBytes};

/// A mapped file. Every access is checked against its bounds, and panics if it falls outside.
pub struct Segment(MmapRaw);

impl Segment {
    /// Maps a file that must hold at least `size` bytes.
    pub fn open(path: &Path, size: usize) -> Result<Segment, String> {
        let file = OpenOptions::new().read(true).write(true).open(path);
        let map = file.and_then(|file| MmapOptions::new().map_raw(&file));
        match map {
            Ok(map) if map.len() >= size => Ok(Segment(map)),
            Ok(map) => Err(format!("{} has {} bytes, not {size}", path.display(), map.len())),
            Err(error) => Err(format!("cannot map {}: {error}", path.display())),
        }
    }

    /// Its length in bytes.
    #[inline]
    pub fn size(&self) -> usize {
        self.0.len()
    }

    /// The address of so many bytes, which lie within the mapping.
    #[inline(always)]
    pub fn span(&self, offset: usize, bytes: usize) -> *mut u8 {
        assert!(offset.checked_add(bytes).is_some_and(|end| end <= self.0.len()), "outside the segment");
        self.0.as_mut_ptr().wrapping_add(offset)
    }

    /// The address of a `T` that lies within the mapping, and is aligned.
    #[inline(always)]
    pub fn place<T>(&self, offset: usize) -> *mut T {
        let place = self.span(offset, size_of::<T>()).cast::<T>();
        assert!(place.is_aligned());
        place
    }

    /// Has memory found for a part of the file that may have none yet. It panics if there is none to be had, where a write
    /// would end the process.
    pub fn reserve(&self, offset: usize, bytes: usize) {
        let skipped = offset % rustix::param::page_size();
        let start = self.span(offset - skipped, skipped + bytes);
        // SAFETY: the range is mapped, and this advice never changes what it holds.
        let result = unsafe { madvise(start.cast(), skipped + bytes, Advice::LinuxPopulateWrite) };
        // Before Linux 5.14 there is no such advice.
        assert!(matches!(result, Ok(()) | Err(Errno::INVAL)), "the shared memory is full");
    }

    /// A copy of a value.
    #[inline(always)]
    pub fn read<T: FromBytes>(&self, offset: usize) -> T {
        // SAFETY: the place is aligned and mapped, and any bytes are a `T`.
        let value = unsafe { self.place::<T>(offset).read() };
        // The copy is what is used from here on: the compiler may not fetch the value a second time.
        std::sync::atomic::compiler_fence(std::sync::atomic::Ordering::Acquire);
        value
    }

    /// Fills `values` with a copy.
    #[inline(always)]
    pub fn read_into<T: FromBytes + IntoBytes + ?Sized>(&self, offset: usize, values: &mut T) {
        let bytes = values.as_mut_bytes();
        // SAFETY: the span is mapped, and no reference into the mapping is ever given to bytes such as these.
        unsafe { self.span(offset, bytes.len()).copy_to_nonoverlapping(bytes.as_mut_ptr(), bytes.len()) }
    }

    /// Copies a value in.
    #[inline(always)]
    pub fn write<T: IntoBytes + Immutable + ?Sized>(&self, offset: usize, value: &T) {
        let bytes = value.as_bytes();
        let target = self.span(offset, bytes.len());
        #[cfg(test)]
        stores::before(target, bytes);
        // SAFETY: as in `read_into`.
        unsafe { target.copy_from_nonoverlapping(bytes.as_ptr(), bytes.len()) }
    }

    /// Copies bytes from one place of a segment, which may be this one, to another.
    #[inline]
    pub fn copy_from(&self, to: usize, source: &Segment, from: usize, bytes: usize) {
        let (target, source) = (self.span(to, bytes), source.span(from, bytes));
        #[cfg(test)]
        // SAFETY: the span is mapped, and in a test no other process has the file.
        stores::before(target, unsafe { std::slice::from_raw_parts(source, bytes) });
        // SAFETY: both spans are mapped.
        unsafe { target.copy_from(source, bytes) }
    }

    /// A reference to some atomics.
    ///
    /// # Safety
    /// `T` holds nothing but atomic integers.
    #[inline(always)]
    pub unsafe fn atomics<T: FromBytes>(&self, offset: usize) -> &T {
        // SAFETY: the place is aligned and mapped for as long as `self` lives, any bytes are a `T`, and by the caller's
        // promise others may write to it meanwhile.
        unsafe { &*self.place(offset) }
    }

    /// An address for a prefetch, so the offset need not be valid.
    #[inline]
    pub fn address(&self, offset: usize) -> *const u8 {
        self.0.as_ptr().wrapping_add(offset)
    }
}

/// Lets a test see the memory as a worker that died at any store would leave it.
#[cfg(test)]
pub mod stores {
    use std::cell::RefCell;

    thread_local! {
        static WATCHER: RefCell<Option<Box<dyn FnMut()>>> = const { RefCell::new(None) };
    }

    /// Calls `watcher` before each store of `work`, and in the middle of each that no processor makes at once.
    pub fn watch(watcher: impl FnMut() + 'static, work: impl FnOnce()) {
        WATCHER.set(Some(Box::new(watcher)));
        work();
        WATCHER.take();
    }

    pub(super) fn before(target: *mut u8, bytes: &[u8]) {
        WATCHER.with_borrow_mut(|watcher| {
            let Some(watcher) = watcher else { return };
            watcher();
            if bytes.len() > size_of::<u64>() {
                // SAFETY: the caller is about to write all of the bytes there.
                unsafe { target.copy_from(bytes.as_ptr(), bytes.len() / 2) };
                watcher();
            }
        });
    }
}

#[cfg(test)]
mod tests {
    use super::Segment;
    use std::panic::{AssertUnwindSafe, catch_unwind};

    #[test]
    fn no_span_leaves_the_mapping_even_by_overflow() {
        let file = tempfile::NamedTempFile::new().unwrap();
        file.as_file().set_len(4096).unwrap();
        let segment = Segment::open(file.path(), 4096).unwrap();
        let fits = |offset, bytes| catch_unwind(AssertUnwindSafe(|| _ = segment.span(offset, bytes))).is_ok();
        assert!(fits(4088, 8) && fits(4096, 0));
        assert!(!fits(4089, 8) && !fits(usize::MAX - 7, 16) && !fits(16, usize::MAX - 7));
    }
}
