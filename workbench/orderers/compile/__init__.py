"""From an orderer to compiled hooks."""
