"""How a study moves through its space, on the training set: by Optuna's trials, or by SPSA's steps."""
