//! The policy network, which `weiss_client.torch.PolicyNet` trains and workers run.
//!
//! It reads a row of layout 2 and the records of its legal actions, and nothing else of a game. [`features`] turns those into
//! numbers, for PyTorch too. [`file`] checks a safetensors file and packs it as an image, and [`Network`] runs an image.

pub mod features;
pub mod file;
mod forward;
mod vector;

pub use forward::{Activations, Evaluation, Network};
pub use vector::{LANES, Vector};

/// The version of the features and the architecture. A file of another version means something else.
pub const VERSION: u32 = 1;

/// The width of a card's vector in a bag, and of the vector that stands for an action.
pub const BAG_WIDTH: usize = 16;
/// See [`BAG_WIDTH`].
pub const ACTION_WIDTH: usize = 32;
/// The widest that the two hidden layers can be.
pub const MAX_WIDTH: usize = 1024;
