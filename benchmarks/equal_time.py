"""`--equal-time` against the clock, for a side that is slowed by a third: `python -m benchmarks.equal_time`."""

import workbench

MOVETIME, GAMES, SPEED = 6, 600, 2 / 3
HOW = {"search": "engine", "positions": "openings-train", "adjudicate": 400, "progress": False}


@workbench.term(parameters={"turns": 100})
def idle(node, move, own):
    """Always 0, since a xorshift never comes to 0; but the compiler cannot tell."""
    state = move.target + 1
    for _ in range(own.turns):
        state ^= state << 13
        state ^= (state >> 7) & (2**57 - 1)
        state ^= state << 17
    return state == 0


def slowed(turns):
    return workbench.orderer("modern").with_term(idle).with_parameters({"idle.turns": turns}).named("slowed")


def main():
    turns = 100
    for _ in range(3):
        odds = workbench.match(slowed(turns), "modern", nodes=10_000, equal_time=True, games=2, **HOW).frame.odds[0]
        turns = round(turns * (1 / SPEED - 1) / (1 / odds - 1))
    by_clock = workbench.match(slowed(turns), "modern", movetime=MOVETIME, games=GAMES, **HOW).frame
    size = round(by_clock.nodes_b[0])
    by_nodes = workbench.match(slowed(turns), "modern", nodes=size, equal_time=True, games=GAMES, **HOW).frame
    for row in (by_nodes.iloc[0], by_clock.iloc[0]):
        nodes = f"{row.nodes_a:,.0f} nodes a move against {row.nodes_b:,.0f}"
        print(f"{row.limit}: {row.elo:+.0f} Elo ({row.low:+.0f} to {row.high:+.0f}) in {row.games} games; {nodes}")


if __name__ == "__main__":
    main()
