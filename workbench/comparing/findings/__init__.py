"""What `count` and `compare` find, as frozen dataclasses."""
