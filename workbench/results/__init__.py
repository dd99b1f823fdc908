"""What the calls return: each result's frames, and how it is saved and made again."""
