"""The steps that `--grow` can take. `methods/growth.py` races them.

`steps/` has a file for each built-in step, `step.py` reads such a file, and `catalogue.py` gathers a study's steps.
`scale.py` samples an orderer's scores, and `fitting.py` uses them to turn a step into orderers that can be tried.
"""
