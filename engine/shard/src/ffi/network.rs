//! The C interface to networks.

use super::{given, reply, values};
use serde_json::json;
use std::ffi::{CStr, OsStr, c_char};
use std::os::unix::ffi::OsStrExt;
use weiss_network::features::{MAX_BAGGED, Matrices};
use zerocopy::IntoBytes;

/// Checks a network's file, and writes its image at a path. It replies with the file's summary.
///
/// # Safety
/// `file` has `bytes` bytes, and `image` is a NUL-terminated string.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn weiss_network_pack(
    file: *const c_char,
    bytes: usize,
    image: *const c_char,
) -> *mut c_char {
    // SAFETY: the caller's promise.
    let (file, path) = unsafe {
        (given(file.expose_provenance(), bytes), OsStr::from_bytes(CStr::from_ptr(image).to_bytes()))
    };
    reply(weiss_network::file::pack(file).and_then(|(summary, image)| {
        std::fs::write(path, image.as_bytes()).map(|()| json!(summary)).map_err(|error| error.to_string())
    }))
}

/// Rows of layout 2, and room for their features. Each array is given by its address.
#[repr(C)]
pub struct WeissEncoding {
    rows: usize,
    actions: usize,
    ids: usize,
    /// The rows, how many legal actions each has as an `int64_t`, the actions' records, and the facts of each card id.
    obs: usize,
    counts: usize,
    records: usize,
    facts: usize,
    /// As in `Matrices`.
    state: usize,
    bag_starts: usize,
    bagged: usize,
    action: usize,
    named: usize,
    cards: usize,
    /// The call says here how much of `bagged` and of `cards` it has used.
    used: [usize; 2],
}

/// Works out the features.
///
/// # Safety
/// Each array is aligned and has its full size, the counts are not negative and add up to `actions`, and `ids` is from 1 to 65,536.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn weiss_network_encode(job: &mut WeissEncoding) {
    // SAFETY: the caller's promise.
    job.used = unsafe {
        let matrices = Matrices {
            state: values(job.state, job.rows),
            bag_starts: values(job.bag_starts, job.rows),
            bagged: values(job.bagged, job.rows * MAX_BAGGED),
            action: values(job.action, job.actions),
            named: values(job.named, job.actions),
            cards: values(job.cards, job.ids),
        };
        matrices.fill(
            given(job.obs, job.rows),
            given(job.counts, job.rows),
            given(job.records, job.actions),
            given(job.facts, job.ids),
        )
    };
}
