"""Our own UCI engine, which plays with an orderer."""
