"""Ten times the positions, trials or games. The searches are shallow, so that all else weighs the more."""

from itertools import islice

from benchmarks.measuring import command, installed, show
from workbench import suites


def _ten_times(folder, what, usual, words):
    tree = installed(folder)
    command(tree, *words(4))  # compiles
    few, many = (command(tree, *words(number)) for number in (usual, 10 * usual))
    show(f"{usual} to {10 * usual} {what}: time", [many.seconds / few.seconds], "times", 1)
    show(f"{usual} to {10 * usual} {what}: memory added", [many.megabytes - few.megabytes], "MB", 0)


def positions(folder):
    """No bundled set is so large, so these are the positions one move on from `train`."""
    fens = {}
    for position in suites.load("train").positions:
        board = position.board()
        for move in list(islice(board.legal_moves, 6)):
            board.push(move)
            fens |= {} if board.is_game_over() else {board.epd(): None}
            board.pop()
    assert len(fens) >= 20_000
    (folder / "many.epd").write_text("\n".join(fens))
    words = [
        "compare",
        "classical",
        "modern",
        "--positions",
        folder / "many.epd",
        "--depth",
        2,
        "--no-cache",
        "--limit",
    ]
    _ten_times(folder, "positions", 2000, lambda number: [*words, number])


def trials(folder):
    words = ["tune", "--from", "classical", "--positions", "train", "--limit", 40, "--depth", 2, "--no-cache"]
    words += ["--sampler", "cma-es"]
    _ten_times(folder, "trials", 100, lambda number: [*words, "--trials", number, "--out", folder / f"study-{number}"])


def games(folder):
    words = ["match", "modern", "classical", "--nodes", 100]
    _ten_times(folder, "games", 200, lambda number: [*words, "--games", number, "--out", folder / f"match-{number}"])
