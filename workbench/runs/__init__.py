"""Run: a folder with its spec, its journal and its state. `older` alone knows the earlier formats."""
