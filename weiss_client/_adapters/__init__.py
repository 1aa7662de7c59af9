"""What the layers over `Pool` share: framework adapters, compat, matches and replays."""
