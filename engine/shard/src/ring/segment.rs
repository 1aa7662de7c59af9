//! A mapping of shared memory that other processes, perhaps hostile, write to as well.

use memmap2::{MmapOptions, MmapRaw};
use std::fs::OpenOptions;
use std::path::Path;
use std::sync::atomic::{AtomicU32, AtomicU64};
use weiss_rules::observation::{Cell, Observation};

/// # Safety
/// Every bit pattern must be a valid value of the type.
pub unsafe trait Plain {}

macro_rules! plain {
    ($($type:ty),*) => {$(
        // SAFETY: an integer or a float has no invalid bit pattern, and neither has an atomic integer.
        unsafe impl Plain for $type {}
    )*};
}
plain!(u8, i8, u16, i16, u32, i32, u64, f32, AtomicU32, AtomicU64);
// SAFETY: an array is its elements and nothing else.
unsafe impl<T: Plain, const N: usize> Plain for [T; N] {}
// SAFETY: an observation is `repr(C)`, and made of cells alone.
unsafe impl<T: Plain + Cell> Plain for Observation<T> {}

/// The protocol gives each byte one writer at a time. A peer that breaks it can change what is read here, and
/// nothing more: every access is checked against the mapping's bounds, and any value is valid for its type.
/// Callers copy a value out before they check it.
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

    #[inline]
    pub fn size(&self) -> usize {
        self.0.len()
    }

    #[inline]
    pub(super) fn start(&mut self) -> *mut u8 {
        self.0.as_mut_ptr()
    }

    #[inline]
    fn pointer<T: Plain>(&self, offset: usize, count: usize) -> *mut T {
        // Mappings start on a page, so an aligned offset is an aligned address.
        assert!(offset.is_multiple_of(align_of::<T>()) && offset + count * size_of::<T>() <= self.0.len());
        self.0.as_mut_ptr().wrapping_add(offset).cast()
    }

    #[inline]
    pub fn slice<T: Plain>(&self, offset: usize, count: usize) -> &[T] {
        // SAFETY: the range is aligned and within the mapping, which lives as long as `self`, and `T` is plain.
        unsafe { std::slice::from_raw_parts(self.pointer(offset, count), count) }
    }

    #[inline]
    pub fn slice_mut<T: Plain>(&mut self, offset: usize, count: usize) -> &mut [T] {
        // SAFETY: as in `slice`, and `&mut self` rules out any other reference through this mapping.
        unsafe { std::slice::from_raw_parts_mut(self.pointer(offset, count), count) }
    }

    #[inline]
    pub fn get<T: Plain>(&self, offset: usize) -> &T {
        &self.slice(offset, 1)[0]
    }

    #[inline]
    pub fn get_mut<T: Plain>(&mut self, offset: usize) -> &mut T {
        &mut self.slice_mut(offset, 1)[0]
    }

    #[inline]
    pub fn copy(&mut self, from: usize, to: usize, bytes: usize) {
        // SAFETY: both ranges are within the mapping, and `&mut self` rules out any reference to them.
        unsafe { self.pointer::<u8>(to, bytes).copy_from(self.pointer(from, bytes), bytes) }
    }

    /// Reads the value exactly once.
    #[inline]
    pub fn read<T: Plain + Copy>(&self, offset: usize) -> T {
        // SAFETY: as in `slice`.
        unsafe { self.pointer::<T>(offset, 1).read_volatile() }
    }

    /// For a prefetch, so the offset need not be valid.
    #[inline]
    pub fn address(&self, offset: usize) -> *const u8 {
        self.0.as_ptr().wrapping_add(offset)
    }
}
