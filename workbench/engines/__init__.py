"""The outside world: export, import, UCI in both directions, and matches."""
