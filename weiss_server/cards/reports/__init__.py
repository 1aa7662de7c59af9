"""What the command line shows of a library."""
