"""`report`, `load_result` and `list_runs`: from any run's folder to its page, with no new search."""
