"""The command `run`, which runs an experiment file. That file is a grid of cells, and each cell runs one command.

1. `grid.py` turns the file into cells, and `tasks.py` prepares the job of each. That reads all the inputs.
2. `run.py` runs the cells that are missing. `reuse.py` says which cells still hold when a file is run again.
3. `commands.py` takes from each cell's result the rows that the experiment keeps, and `findings.py` has their types.
4. `result.py` joins those rows into frames. `effects.py` finds the factors, and `ranking.py` ranks their effects.
5. `pages/` makes the report, with the short names of `names.py`. `public.py` keeps secrets out of the report.

A cell has two hashes, and both are made from the identities of its sides and its positions.

| hash | covers | decides |
|---|---|---|
| `Task.work_hash` | all that the cell runs, but not when it stops | the name of the cell's own folder |
| `Reuse.identity_of` | that hash, when it stops, the spot checks and our code | whether its rows are reused |

A wrong folder cannot give a wrong result: a run refuses a folder that holds other work, and the next name is tried.
"""
