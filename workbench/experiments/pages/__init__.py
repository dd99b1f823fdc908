"""The report of an experiment: `experiment.py` puts it together from its effects and its cells."""
