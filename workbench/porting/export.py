"""`export`: an orderer for another engine."""

import tempfile
from dataclasses import dataclass, replace
from pathlib import Path

from workbench import suites
from workbench.errors import warn
from workbench.files import write_whole
from workbench.measure.runner import Runner
from workbench.orderers.orderer import Orderer
from workbench.porting import checking, exporting, replay
from workbench.porting.code.writing import LANGUAGES, Writer
from workbench.porting.held_out import figure
from workbench.porting.spec import ExportSpec
from workbench.porting.vectors import vectors
from workbench.reports.result import Rows
from workbench.rows import frame_of
from workbench.sides import resolving
from workbench.specs.spec import command


@dataclass(frozen=True, eq=False, repr=False)
class Export(Rows):
    """The result of `export`. `text` is the exported source, and `verdict` says what `check` found.

    For constants, `frame` has the test vectors. For working code, it has the functions that the code needs from your
    engine. For a replay script, it has the script's lines.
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
    orderer = writer.orderer
    searcher = resolving.searcher(writer.orderer, {"max_nodes": checking.MAX_NODES})
    with Runner(None, None, True, False) as runner:
        counts = runner.run(searcher, suite.positions, depth)
    with tempfile.TemporaryDirectory() as folder:
        program = checking.build(writer, text, Path(folder), checking.SANITIZERS[writer.language.name])
        met = checking.replay(program, _script(orderer))
        checking.compare(program, suite.positions, depth, counts)
    stopped = sum(count.budget_hit for count in counts)
    budget = f" ({stopped} stopped at {checking.MAX_NODES:,} nodes)" if stopped else ""
    return (
        f"{orderer.name} in {writer.language.name}: the same {sum(count.nodes for count in counts):,} nodes as the "
        f"workbench, on {len(counts):,} positions at depth {depth}"
        f"{budget}; in the replay, {met}."
    )


@command(ExportSpec)
def export(spec: ExportSpec) -> Export:
    """Write an orderer for use in another engine. The result's `text` is the source, and `save(path)` writes it.

    By default, the source has named constants, the rules in order, and test vectors. With `code`, it is working code.
    `check` compiles that code into a C++ search, and raises `ScoreMismatch` unless every count equals the workbench's.

    With `to="replay"`, the text is a script of cutoffs and expected scores, for testing a port that you wrote by hand.
    """
    orderer = resolving.orderer(spec.orderer, set=spec.set, drop=spec.drop)
    if spec.to == "replay":
        text = _script(orderer)
        return Export(frame_of(text.splitlines(), ["line"]), text)
    held_out = spec.held_out or figure(None if spec.set or spec.drop else spec.orderer, orderer)
    if not (spec.code or spec.check):
        at_root, inner = vectors(orderer)
        text = exporting.write(orderer, "c" if spec.to == "cpp" else spec.to, held_out, (at_root, inner), spec.prefix)
        return Export(frame_of(at_root + inner), text)

    writer = Writer(orderer, LANGUAGES[spec.to](spec.prefix))
    seam = [(view.name, view.section == "default", view.comment) for view in writer.views]
    exported = Export(frame_of(seam, ["view", "has_default", "meaning"]), writer.text(held_out))
    if spec.check:
        checking.require_compilers(spec.to)
        suite = suites.load(spec.positions, limit=spec.limit, skip_invalid=spec.skip_invalid)
        return replace(exported, verdict=_check(writer, exported.text, suite, spec.depth))
    return exported
