"""Decks: reading their files, and checking them against a library."""
