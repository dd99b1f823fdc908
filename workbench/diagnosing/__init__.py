"""`diagnose`: the order that an engine really has, read from the moves that it tries.

1. `positions.py` picks positions that give every check enough cases.
2. A tracer of `tracers.py` searches each position, and `engines.traces` rebuilds the tree from the lines.
3. `examiner.py` is shown each visit to a node. It sorts the visit's moves into a `Scene`, and hands that to each check.
   Then it adds the visit's cutoff to its `Memory`, which is what the engine's table, killers and history would hold.
4. Each file in `checks/` finds the *cases* in a scene: moves that should come early, and whether they did.
5. `judging.py` turns the cases into the `findings`, and `order.py` and `page.py` put those into words.
"""
