"""The command `tune`. One run of it is a study, and `tune.py` takes a study through these steps.

1. `planning/` turns what was asked into a `Plan`, with a space from `spaces/` and three sets of positions.
2. `methods/` moves through that space on the training set. A study by counts runs Optuna's trials, which count nodes.
   A study by games takes SPSA's steps, each of which is a pair of games.
3. `verdict/` chooses the winner, and only then looks at the test set. It gives the dataclasses of `findings.py`.
4. `folder.py` stores those findings. `verdict/deciding.py` and `pages/` read them, and `result.py` hands them to users.
"""
