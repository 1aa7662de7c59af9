"""Making a library from card data."""
