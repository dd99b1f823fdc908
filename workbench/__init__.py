"""Count, compare and tune chess move orderers. The names here are the public interface; each loads on first use."""

import importlib
from typing import Any

__version__ = "0.1.0"

_HOMES = {
    "api.compare": ["compare", "Comparison"],
    "api.count": ["count", "Counts"],
    "api.explain": ["explain", "Explanation"],
    "api.orderers": ["list_orderers", "list_terms"],
    "api.perft": ["perft"],
    "api.positions": ["build_positions", "check_positions"],
    "api.resolving": ["orderer", "searcher"],
    "api.tune": ["tune", "Tuning"],
    "api.train": ["train"],
    "api.report": ["report", "load_result"],
    "api.porting": ["export", "import_table"],
    "api.match": ["engine", "match"],
    "errors": ["InputError", "InputWarning", "ScoreMismatch"],
    "kernel.constants": ["WHITE", "BLACK", "PAWN", "KNIGHT", "BISHOP", "ROOK", "QUEEN", "KING"],
    "measure.searcher": ["Searcher", "Count"],
    "orderers.orderer": ["Orderer"],
    "parameters": ["Parameter"],
    "orderers.plugins": ["load_plugin"],
    "orderers.term": ["term", "sketch", "evaluation"],
    "orderers.views": ["Node", "Move", "piece_value", "square_set", "count_squares"],
    "suites.position": ["Position"],
}
_HOME_OF = {name: home for home, names in _HOMES.items() for name in names}

__all__ = sorted(_HOME_OF)


def __getattr__(name: str) -> Any:
    if name not in _HOME_OF:
        raise AttributeError(f"module 'workbench' has no attribute {name!r}")
    return getattr(importlib.import_module(f"workbench.{_HOME_OF[name]}"), name)


def __dir__() -> list[str]:
    return __all__
