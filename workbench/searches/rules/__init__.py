"""The built-in rules of the selective search, one a file."""
