//! Lending a slot's memory to the caller, as arrays of its own, so that a batch need not be copied.

use crate::ring::{BATCH_SLOTS, Ring};
use rustix::mm::{MapFlags, MremapFlags, ProtFlags, mmap_anonymous, mremap, mremap_fixed, munmap};
use std::ffi::c_void;

/// A second mapping of a slot's pages, which can outlive the ring.
pub struct Loan {
    /// Its first byte.
    pub start: *mut c_void,
    bytes: usize,
}

impl Loan {
    /// There is none if the shared memory is full, or the process has no address space left.
    pub fn of(ring: &Ring, slot: usize) -> Option<Loan> {
        let pages = ring.layout.pages_of(slot);
        let (shared, bytes) = (ring.memory.span(pages.start, pages.len()), pages.len());
        (slot < BATCH_SLOTS && ring.reserve_slot(slot)).then_some(())?;
        // SAFETY: with an old size of 0 the call leaves the mapping alone, and maps its pages again at a new address.
        let start = unsafe { mremap(shared.cast(), 0, bytes, MremapFlags::MAYMOVE) }.ok()?;
        Some(Loan { start, bytes })
    }

    /// Puts a private copy in the place of the shared pages, and returns whether there was memory for one.
    pub fn make_private(&self) -> bool {
        let (access, flags) = (ProtFlags::READ | ProtFlags::WRITE, MapFlags::PRIVATE);
        // SAFETY: the copy is a new mapping, which is filled and then moved over one that this value owns.
        unsafe {
            let Ok(copy) = mmap_anonymous(std::ptr::null_mut(), self.bytes, access, flags) else {
                return false;
            };
            let copy = Loan { start: copy, bytes: self.bytes };
            copy.start.copy_from_nonoverlapping(self.start, self.bytes);
            let moved = mremap_fixed(copy.start, self.bytes, self.bytes, MremapFlags::MAYMOVE, self.start);
            moved.map(|_| std::mem::forget(copy)).is_ok()
        }
    }
}

impl Drop for Loan {
    fn drop(&mut self) {
        // SAFETY: this value owns the mapping.
        let _ = unsafe { munmap(self.start, self.bytes) };
    }
}
