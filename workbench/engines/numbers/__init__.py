"""The numbers in an engine's source: finding them, finding them again, and changing them."""
