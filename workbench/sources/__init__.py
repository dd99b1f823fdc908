"""Other people's source code: its numbers, and how it is built."""
