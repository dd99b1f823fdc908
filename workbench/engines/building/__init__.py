"""From a folder or a commit to a program that runs. `builder.py` says how the parts fit together."""
