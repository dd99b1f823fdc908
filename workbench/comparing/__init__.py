"""The commands `count` and `compare`.

1. `count.py` and `compare.py` read what was asked into the `CountInputs` of `inputs.py`. `searching.py` searches those.
2. What they find is kept in the frozen dataclasses of `findings/`. A comparison's ratios follow from its counts.
3. `deciding.py` and `pages/` read those findings. The two `…_frames.py` turn them into frames.
4. `results.py` wraps the findings as the `Counts` or the `Comparison` that a user gets, and `saving.py` stores them.

| word | meaning |
|---|---|
| side | what searches: an orderer in our search, an engine, or a user's own searcher. Frames call its name `orderer` |
| rival | any side of a comparison but the baseline |
| by nodes | each search deepens until it has spent a number of nodes. Its depth is then recorded as `MAX_DEPTH` |
| look | one use of a test set. Looks are counted, since each makes the set's verdict worth less |
| oracle | an orderer that cheats. It is slow, so it runs on a sample, to show how good an order could get |
"""
