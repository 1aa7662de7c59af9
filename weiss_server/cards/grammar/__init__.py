"""The grammar of card text: its tokens, its parser, and in `phrases` its rules."""
