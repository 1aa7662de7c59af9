"""`Server` and `Pool`, and all that lies between them and a daemon."""
