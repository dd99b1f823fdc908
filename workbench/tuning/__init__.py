"""Tuning any `Searcher`: Optuna searches on train, validation picks, and one look at test gives the verdict."""
