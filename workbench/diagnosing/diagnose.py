"""`diagnose`: from what was asked to the result."""

from pathlib import Path

from workbench import __version__, documents, suites
from workbench.diagnosing.examining import examine
from workbench.diagnosing.findings import DiagnosisFindings
from workbench.diagnosing.positions import tasks_for
from workbench.diagnosing.result import Diagnosis, parts_of
from workbench.diagnosing.spec import DiagnoseSpec
from workbench.errors import InputError, concerning
from workbench.once import reading_once
from workbench.progress import progress_bar
from workbench.reports import pictures
from workbench.runs.outputs import Output
from workbench.runs.run import Run
from workbench.sides.names import told_apart
from workbench.sides.resolving import NO_CHANGES, Setting
from workbench.sides.side import Side
from workbench.specs.spec import command
from workbench.suites import Suite

REPEATED = ("lines", "depth")  # the options that a report names


def _sides(spec: DiagnoseSpec) -> list[Side]:
    sources = {"engine": spec.engine} | ({} if spec.other is None else {"other": spec.other})
    setting = Setting.of(None, list(sources.values()), spec)
    sides: list[Side] = []
    for key, source in sources.items():
        is_last = len(sides) == len(sources) - 1
        with concerning(key):
            side = setting.side(source, spec if is_last else NO_CHANGES)
        if not side.can_play:
            raise InputError(f"{side.name}: only a UCI engine or an orderer can be diagnosed")
        sides.append(side)
    return told_apart(sides)


def _picture_file(path: Path) -> tuple[Output, str]:
    """Refuse a path that cannot be written, before any work."""
    kind = documents.choice(path.suffix.removeprefix("."), f"{path}: its extension", pictures.FORMATS)
    output = Output(path, "diagnose --tree")
    output.check()
    return output, kind


@command(DiagnoseSpec)
def diagnose(spec: DiagnoseSpec) -> Diagnosis:
    """Find out which move order an engine really has, and rank the faults in that order. Returns a `Diagnosis`.

    A UCI engine must print a *trace* of the moves that it tries, from which its search tree is rebuilt. An orderer
    needs no trace. If you give a later version as `other`, the result also says what has changed between the two.
    """
    picture = _picture_file(Path(spec.tree)) if spec.tree else None
    with reading_once():
        sides = _sides(spec)
        with concerning("positions"):
            suite = suites.load(spec.positions, limit=spec.limit, skip_invalid=spec.skip_invalid)
    tasks = tasks_for(suite.positions, spec.lines)
    searched = Suite(suite.name, tuple(task.position for task in tasks)).label
    options = {name: value for name, value in spec.changes().items() if name in REPEATED}
    identities = [side.identity for side in sides]
    with (
        Run.opened(spec.out, "diagnosis", spec.changes(), parts_of(identities, searched, options)) as run,
        progress_bar(len(sides) * len(tasks), "searches", spec.progress) as bar,
    ):
        orders = examine(sides, tasks, spec.depth, bar.update)
        findings = DiagnosisFindings(
            version=__version__,
            identities=identities,
            positions=searched,
            tree_fen=tasks[-1].position.root_fen,
            options=options,
            orders=orders,
        )
        diagnosis = Diagnosis(findings, run.folder)
        diagnosis._write(run)
    if picture:
        output, kind = picture
        output.write(pictures.figure_file(diagnosis.plot, kind, dpi=130))
    return diagnosis
