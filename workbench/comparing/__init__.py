"""`count` and `compare`: nodes over a suite, and one side against another."""
