"""`export`: an orderer for another engine."""

import re
import tempfile
from dataclasses import dataclass
from pathlib import Path

from workbench import documents, suites
from workbench.api import resolving
from workbench.api.arguments import OrdererSource, Positions
from workbench.errors import InputError, warn
from workbench.files import write_whole
from workbench.measure.runner import Runner, check_depths
from workbench.orderers.orderer import Orderer
from workbench.porting import checking, exporting, replay
from workbench.porting.code.writing import LANGUAGES, Writer
from workbench.porting.held_out import figure
from workbench.porting.vectors import vectors
from workbench.results.result import Result

TARGETS = (*exporting.TARGETS, "cpp", "replay")


@dataclass(eq=False, repr=False)
class Export(Result):
    """`text` is the source, and `verdict` says what a check found.

    `frame` has the test vectors of constants, what code asks of its engine, or else the text's lines.
    """

    text: str
    verdict: str = ""

    def save(self, path: str | Path) -> None:
        write_whole(Path(path), self.text)

    def __str__(self) -> str:
        return self.text


def _script(orderer: Orderer) -> str:
    text, unreached = replay.script(orderer)
    for what in unreached:
        warn(f"{orderer.name}: in the replay script, {what}")
    return text


def _check(writer: Writer, text: str, suite: suites.Suite, depth: int) -> str:
    orderer, searcher = writer.orderer, resolving.searcher(writer.orderer, {"max_nodes": checking.MAX_NODES})
    with Runner(None, None, True, False) as runner:
        counts = runner.run(searcher, suite.positions, depth)
    with tempfile.TemporaryDirectory() as folder:
        program = checking.build(writer, text, Path(folder), checking.SANITIZERS[writer.language.name])
        met = checking.replay(program, _script(orderer))
        checking.compare(program, suite.positions, depth, counts)
    stopped = sum(count.budget_hit for count in counts)
    return (
        f"{orderer.name} in {writer.language.name}: the same {sum(count.nodes for count in counts):,} nodes as the "
        f"kernel, on {len(counts):,} positions at depth {depth}"
        f"{f' ({stopped} stopped at {checking.MAX_NODES:,} nodes)' * bool(stopped)}; in the replay, {met}."
    )


def export(
    orderer: OrdererSource,
    to: str,
    *,
    held_out: str | None = None,
    prefix: str = "",
    code: bool = False,
    check: bool = False,
    positions: Positions = "validation",
    limit: int | None = 100,
    skip_invalid: bool = False,
    depth: int = 5,
) -> Export:
    """An orderer as `c`, `cpp`, `rust`, `python` or `json`: named constants, the rules in order, and test vectors.

    With `code` it is working code in `c`, `cpp` or `rust`. `check` also builds that code into a C++ search, searches
    `positions` to `depth`, and raises `ScoreMismatch` unless every count is the kernel's. `replay` is a script of
    cutoffs and expected scores for a port made by hand. `held_out` states a figure where there is none published, and
    no study beside the orderer's file. `prefix` begins every name.
    """
    import pandas as pd

    target = documents.choice(to, "to", LANGUAGES if code or check else TARGETS)
    found = resolving.orderer(orderer)
    if not re.fullmatch(r"([A-Za-z][A-Za-z0-9_]*)?", prefix):
        raise InputError(f"prefix: expected a letter, then letters, digits and underscores, not {prefix!r}")
    if target == "replay":
        text = _script(found)
        return Export(pd.DataFrame({"line": text.splitlines()}), text)
    held_out = held_out or figure(orderer, found)
    if not (code or check):
        at_root, inner = vectors(found)
        text = exporting.write(found, "c" if target == "cpp" else target, held_out, (at_root, inner), prefix)
        return Export(pd.DataFrame(at_root + inner), text)

    writer = Writer(found, LANGUAGES[target](prefix))
    seam = [(view.name, view.section == "default", view.comment) for view in writer.views]
    exported = Export(pd.DataFrame(seam, columns=["view", "has_default", "meaning"]), writer.text(held_out))
    if check:
        checking.require_compilers(target)
        suite = suites.load(positions, limit=limit, skip_invalid=skip_invalid)
        exported.verdict = _check(writer, exported.text, suite, *check_depths(depth))
    return exported
