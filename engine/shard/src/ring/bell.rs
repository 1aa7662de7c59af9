//! Waking another process: poll while that has been paying off, then sleep on a futex.

use super::segment::Plain;
use std::sync::atomic::{AtomicU32, Ordering::SeqCst};
use std::time::{Duration, Instant};

/// How long to poll before sleeping.
const POLL: Duration = Duration::from_millis(1);
/// The longest sleep. It bounds how late Ctrl-C, a dead peer or a tampered bell is noticed.
const NAP: Duration = Duration::from_millis(100);

/// One process sleeps on it, and any may ring it.
#[repr(C, align(64))]
pub struct Bell {
    rings: AtomicU32,
    asleep: AtomicU32,
}

// SAFETY: it holds only atomic integers.
unsafe impl Plain for Bell {}

impl Bell {
    /// Call this after a sequentially consistent write of what the sleeper waits for.
    pub fn ring(&self) {
        if self.asleep.load(SeqCst) != 0 {
            self.rings.fetch_add(1, SeqCst);
            // SAFETY: the address is of a live, aligned 32-bit word.
            unsafe { libc::syscall(libc::SYS_futex, self.rings.as_ptr(), libc::FUTEX_WAKE, i32::MAX) };
        }
    }

    fn sleep_unless(&self, is_ready: impl Fn() -> bool) {
        self.asleep.store(1, SeqCst);
        let rings = self.rings.load(SeqCst);
        if !is_ready() {
            let timeout = libc::timespec { tv_sec: 0, tv_nsec: NAP.subsec_nanos().into() };
            // SAFETY: as in `ring`, and the timeout outlives the call.
            unsafe {
                libc::syscall(
                    libc::SYS_futex,
                    self.rings.as_ptr(),
                    libc::FUTEX_WAIT,
                    rings,
                    &raw const timeout,
                )
            };
        }
        self.asleep.store(0, SeqCst);
    }
}

/// Remembers whether the last wait was short enough for polling to be worth a core.
#[derive(Default)]
pub struct Waiter {
    polls: bool,
}

impl Waiter {
    /// Whether `is_ready` came true. It gives up after about a nap.
    pub fn wait(&mut self, bell: &Bell, is_ready: impl Fn() -> bool) -> bool {
        let start = Instant::now();
        while !is_ready() {
            match start.elapsed() {
                // Yielding, not spinning: the process waited for may need this very core.
                waited if self.polls && waited < POLL => std::thread::yield_now(),
                waited if waited < NAP => bell.sleep_unless(&is_ready),
                _ => {
                    self.polls = false;
                    return false;
                }
            }
        }
        self.polls = start.elapsed() < POLL;
        true
    }
}
