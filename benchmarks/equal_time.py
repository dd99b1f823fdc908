"""`--equal-time` against the clock, for a side that is slowed by a third: `python -m benchmarks.equal_time`."""

import workbench

NODES, GAMES, SPEED = 5000, 800, 2 / 3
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
        odds = workbench.match(slowed(turns), "modern", nodes=NODES, equal_time=True, games=2, **HOW).frame.odds[0]
        turns = round(turns * (1 / SPEED - 1) / (1 / odds - 1))
    by_nodes = workbench.match(slowed(turns), "modern", nodes=NODES, equal_time=True, games=GAMES, **HOW).frame
    movetime = round(1000 * by_nodes.seconds_b[0], 1)
    by_clock = workbench.match(slowed(turns), "modern", movetime=movetime, games=GAMES, **HOW).frame
    for row in (by_nodes.iloc[0], by_clock.iloc[0]):
        nodes = f"{row.nodes_a:,.0f} nodes a move against {row.nodes_b:,.0f}"
        print(f"{row.limit}: {row.elo:+.0f} Elo ({row.low:+.0f} to {row.high:+.0f}) in {row.games} games; {nodes}")


if __name__ == "__main__":
    main()
