"""The command `run`, which runs an experiment file. That file is a grid of cells, and each cell is one command.

1. `grid.py` turns the file into cells, and `tasks.py` prepares the job of each. That reads all the inputs.
2. `run.py` runs the cells that are missing. `vouching.py` says which cells of an earlier command still hold.
3. `commands.py` takes from each cell's result the rows that the experiment keeps, and `findings.py` has their types.
4. `result.py` joins those rows into frames, and `page.py` makes the report. `public.py` keeps secrets out of it.
"""
