"""What both the client and the daemon use: errors, options, the protocol and the Rust library."""
