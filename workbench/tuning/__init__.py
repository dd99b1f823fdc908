"""The command `tune`. One run of it is a study, and `tune.py` takes a study through these steps.

1. `planning/` turns what was asked into a `Plan`, with a space from `spaces/` and three sets of positions.
2. `methods/` moves through that space on the training set. A study by counts runs `climb`, the trials of an Optuna
   sampler, or the growth of an order by the steps of `growing/`. A study by games takes SPSA's steps, each of which is
   a pair of games.
3. `verdict/` chooses the winner, and only then looks at the test set. It gives the dataclasses of `findings.py`.
4. `folder.py` stores those findings. `verdict/deciding.py` and `pages/` read them, and `result.py` hands them to users.

`candidates.py` has `workbench.judge`, which is a study of sides that the user brings.

| word | meaning |
|---|---|
| side | what searches: an orderer in our search, an engine, or a user's own searcher |
| start | the side that is tuned. Every ratio is of some side's nodes over the start's |
| point | a value for each tuned parameter. A space makes a side of it |
| trial | a point with its result, as Optuna records it |
| probe | a search of a few training positions with one point, by `climb` or by growth |
| leader | the best point that one of those two methods has found so far |
| search | one position at one depth. A budget of `searches` counts these |
| source | an engine's source code, if the study changes numbers in it |
| look | one use of a test set. Looks are counted, since each makes the set's verdict worth less |
"""
