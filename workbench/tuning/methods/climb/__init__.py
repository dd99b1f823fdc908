"""The default method. `climbing.py` describes it, `lines.py` moves one value, and `drift.py` moves many at once."""
