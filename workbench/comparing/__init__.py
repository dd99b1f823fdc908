"""The commands `count` and `compare`.

1. `count.py` and `compare.py` read the inputs, and `searching.py` searches them.
2. What they find is kept in the frozen dataclasses of `findings/`. A comparison's ratios follow from its counts.
3. `deciding.py` and `pages/` read those findings. The two `…_frames.py` turn them into frames.
4. `results.py` wraps the findings as the `Counts` or the `Comparison` that a user gets, and `saving.py` stores them.
"""
