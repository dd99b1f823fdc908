"""After the last move: choosing the winner, judging it on the test set, and deciding what to do with it."""
