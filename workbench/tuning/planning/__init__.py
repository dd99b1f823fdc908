"""From what was asked to a `Plan`: the start, the space and the sets of positions, all read and checked."""
