"""The commands: each is a spec, the command line's own options, and a function that runs and prints it."""

from collections.abc import Callable
from typing import Any, NamedTuple

from workbench.browsing.spec import ReportSpec
from workbench.catalogue.spec import OrderersSpec, SearchesSpec
from workbench.cli import extras, running
from workbench.comparing.spec import CompareSpec, CountSpec
from workbench.diagnosing.spec import DiagnoseSpec
from workbench.experiments.spec import RunSpec
from workbench.inside.spec import ExplainSpec, PerftSpec
from workbench.learning.spec import TrainSpec
from workbench.matches.spec import MatchSpec
from workbench.porting.spec import ExportSpec, ImportSpec
from workbench.position_sets.spec import BuildSpec, CheckSpec
from workbench.serving.spec import EngineSpec
from workbench.specs.spec import Spec
from workbench.tuning.spec import TuneSpec


class Command(NamedTuple):
    call: str  # its name in `workbench`
    spec: type[Spec]
    extras: type[Spec]
    run: Callable[[running.Request, Any], int | None] = running.show
    searches: bool = True


GROUPS = {"positions": "check files of positions, or build sets of positions from games"}
COMMANDS = {
    "diagnose": Command("diagnose", DiagnoseSpec, extras.Answering),
    "count": Command("count", CountSpec, extras.Answering, running.show_kept),
    "compare": Command("compare", CompareSpec, extras.Deciding, running.show_kept),
    "tune": Command("tune", TuneSpec, extras.Deciding),
    "match": Command("match", MatchSpec, extras.Deciding),
    "train": Command("train", TrainSpec, extras.Answering, running.train),
    "run": Command("run", RunSpec, extras.Answering, running.run_experiment),
    "report": Command("report", ReportSpec, Spec, running.report, searches=False),
    "explain": Command("explain", ExplainSpec, extras.Listing),
    "orderers": Command("list_orderers", OrderersSpec, extras.Saving, running.show_or_save, searches=False),
    "searches": Command("list_searches", SearchesSpec, extras.Saving, running.show_or_save, searches=False),
    "positions check": Command("check_positions", CheckSpec, extras.RowsOut, searches=False),
    "positions build": Command("build_positions", BuildSpec, extras.RowsOut, searches=False),
    "export": Command("export", ExportSpec, extras.TextOut, running.export),
    "import": Command("import_table", ImportSpec, extras.TextOut, running.import_table, searches=False),
    "uci": Command("engine", EngineSpec, extras.Serving, running.serve),
    "perft": Command("perft", PerftSpec, extras.RowsOut),
}
