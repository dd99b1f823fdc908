"""Going back to stored runs, with no new search: `load_result`, `list_runs` and the command `report`."""
