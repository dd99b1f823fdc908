"""Run notebooks at both sizes, and keep their outputs and numbers: python notebooks/renew.py NOTEBOOK..."""

import os
import sys
import tempfile
from pathlib import Path

import nbformat
import tiny
from nbclient import NotebookClient

for path in sys.argv[1:]:
    notebook = nbformat.read(path, as_version=4)
    with tempfile.TemporaryDirectory() as folder, tiny.kernel(Path(folder)) as (_, client):
        for cell, _, record in tiny.records(client, notebook):
            cell.metadata["tiny"] = record
    with tempfile.TemporaryDirectory() as folder:
        as_a_new_user = os.environ | {"WORKBENCH_DATA": str(Path(folder, "data"))}  # who has not yet used a test set
        NotebookClient(notebook, record_timing=False).execute(cwd=folder, env=as_a_new_user)
    for cell in notebook.cells:
        if cell.cell_type == "code":  # without the warnings, and the empty outputs where progress bars were
            cell.outputs = [it for it in cell.outputs if it.get("name") != "stderr" and it.get("data") != {}]
    nbformat.write(notebook, path)
    if stale := tiny.unfounded(notebook):
        print(f"{path}: rewrite the finding, since the last cell does not print {', '.join(sorted(stale))}")
