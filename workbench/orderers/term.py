"""A term gives a move a number. Built-in terms and users' own are declared alike, with the decorators here."""

import functools
import importlib
import inspect
import keyword
import pkgutil
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, SupportsFloat, SupportsIndex, TypeVar, overload

import chess

from workbench.errors import InputError, warn
from workbench.parameters import Parameter, Value

Function = Callable[..., Any]
# The arguments are a `Node`, a `Move` and an `Own`, which are built on top of this module.
Scorer = Callable[[Any], SupportsFloat] | Callable[[Any, Any], SupportsFloat] | Callable[[Any, Any, Any], SupportsFloat]
Evaluator = Callable[[Any], SupportsFloat] | Callable[[Any, Any], SupportsFloat]
MoveHook = TypeVar("MoveHook", bound=Callable[[Any, Any, Any], object])
NodeHook = TypeVar("NodeHook", bound=Callable[[Any, Any], object])
Hook = TypeVar("Hook", bound=Function)
Parameters = Mapping[str, Parameter | Value]
Memory = Mapping[str, int | Sequence[int] | Mapping[str, int]]

RESERVED = ("rule", "horizon", "order", "staged", "stage_floor", "tie_seed", "at_once", "not", "use", "weights")
MAX_MEMORY = 2**26  # cells

TERMS: dict[str, "Term"] = {}
EVALUATIONS: dict[str, "Term"] = {}


@dataclass(eq=False)
class Term:
    """A function that gives a move a number, together with its parameters, its memory and its hooks.

    The decorators `term`, `sketch` and `evaluation` each return a `Term`. A *hook* is a function that the search calls
    at a certain event, so that the term can update its memory. Add one with a decorator such as `@my_term.on_cutoff`.

    The dictionary `functions` holds the hooks by name, and the term's main function under the key `value`. The main
    function takes `(node)`, `(node, move)` or `(node, move, own)`.
    """

    name: str
    functions: dict[str, Function]
    parameters: dict[str, Parameter] = field(default_factory=dict)
    memory: dict[str, tuple[int, ...]] = field(default_factory=dict)
    layout: Function | None = None  # if the term has a weights file, a function that returns the weight arrays' shapes
    weight_type: str = "f4"  # the NumPy type in which the term reads its weights
    notes: tuple[int, ...] = ()  # the shape of the 64-bit array in which a built-in term caches intermediate results
    is_sketch: bool = False
    axes: dict[str, tuple[str, ...]] = field(default_factory=dict)  # the axis names of each memory array, if given

    @property
    def is_built_in(self) -> bool:
        """Whether the term comes with the workbench, and not from a plug-in."""
        return (self.functions["value"].__module__ or "").startswith("workbench.")

    @property
    def place(self) -> str:
        """Where the function is defined, as `FILE:LINE`."""
        code = self.functions["value"].__code__
        return f"{code.co_filename}:{code.co_firstlineno}"

    @property
    def summary(self) -> str:
        """The first paragraph of the function's docstring, which lists of terms show."""
        return " ".join((inspect.getdoc(self.functions["value"]) or "").partition("\n\n")[0].split())

    def arity(self, role: str = "value") -> int:
        """Return the number of arguments of the term's function, or of the hook that `role` names."""
        return self.functions[role].__code__.co_argcount

    def _add(self, role: str, function: Hook, arguments: str) -> Hook:
        if function.__code__.co_argcount != arguments.count(",") + 1:
            code = function.__code__
            raise InputError(f"{code.co_filename}:{code.co_firstlineno}: an {role} hook takes ({arguments})")
        self.functions[role] = function
        return function

    def on_cutoff(self, function: MoveHook) -> MoveHook:
        """Add a hook of `(node, move, own)`, called with the move that caused a cutoff in the main search."""
        return self._add("on_cutoff", function, "node, move, own")

    def on_failure(self, function: MoveHook) -> MoveHook:
        """Add a hook of `(node, move, own)`, called after `on_cutoff` with each earlier move that failed to cut off."""
        return self._add("on_failure", function, "node, move, own")

    def on_new_search(self, function: NodeHook) -> NodeHook:
        """Add a hook of `(node, own)`, called before a search that keeps the memory of the previous search."""
        return self._add("on_new_search", function, "node, own")

    def on_enter(self, function: NodeHook) -> NodeHook:
        """Add a hook of `(node, own)`, called when the selective search has entered a node and evaluated it."""
        return self._add("on_enter", function, "node, own")

    def on_table_cutoff(self, function: MoveHook) -> MoveHook:
        """Add a hook of `(node, move, own)`, called with the hash move at a transposition table cutoff.

        Only the selective search calls it, and only where the table's entry makes the node fail high.
        """
        return self._add("on_table_cutoff", function, "node, move, own")

    def on_research(self, function: MoveHook) -> MoveHook:
        """Add a hook of `(node, move, own)`, called after the re-search of a move whose reduced search beat alpha.

        Only the selective search calls it.
        """
        return self._add("on_research", function, "node, move, own")

    def on_leave(self, function: NodeHook) -> NodeHook:
        """Add a hook of `(node, own)`, called when the selective search has finished a node's moves.

        `node.score` is then the node's result.
        """
        return self._add("on_leave", function, "node, own")

    def at_least(self, function: MoveHook) -> MoveHook:
        """Add a function of `(node, move, threshold)` that returns whether the term's value is at least `threshold`.

        Conditions such as `see >= 0` then call it, which can be faster than computing the value.
        """
        return self._add("at_least", function, "node, move, threshold")

    def __reduce_ex__(self, protocol: SupportsIndex) -> str | tuple[Any, ...]:
        return (_built_in, (self.name,)) if self.is_built_in else super().__reduce_ex__(protocol)


class Evaluation(Term):
    """What `evaluation` makes of a function."""

    def __str__(self) -> str:
        return self.name


@functools.cache
def known_terms() -> dict[str, Term]:
    """Every term by its name. A built-in one is a file in `terms/`, which registers it as a plug-in's file does."""
    for module in pkgutil.iter_modules([str(Path(__file__).with_name("terms"))]):
        importlib.import_module(f"{__package__}.terms.{module.name}")
    return TERMS


def _built_in(name: str) -> Term:
    return known_terms()[name]


def declared(parameters: Parameters | None) -> dict[str, Parameter]:
    return {name: it if isinstance(it, Parameter) else Parameter(it) for name, it in (parameters or {}).items()}


def shapes(memory: Memory | None) -> dict[str, tuple[int, ...]]:
    sizes = {name: list(it.values()) if isinstance(it, Mapping) else it for name, it in (memory or {}).items()}
    return {name: tuple(size) if isinstance(size, Sequence) else (size,) for name, size in sizes.items()}


def check_memory(made: Term) -> None:
    for name, shape in made.memory.items():
        cells = 1
        for size in shape:
            cells *= size if isinstance(size, int) and size > 0 else MAX_MEMORY + 1
        if cells > MAX_MEMORY:
            raise InputError(
                f"{made.place}: memory {name!r} needs a shape of whole numbers above 0, "
                f"with {MAX_MEMORY:,} cells at most"
            )


def _register(made: Term, registry: dict[str, Term], arguments: tuple[str, ...]) -> Term:
    if not made.is_built_in:
        known_terms()
    if made.arity() not in [spelling.count(",") + 1 for spelling in arguments]:
        raise InputError(f"{made.place}: {made.name} must take {' or '.join(arguments)}")
    if (
        made.name in RESERVED
        or not made.name.isidentifier()
        or (made.name in registry and registry[made.name].is_built_in)
    ):
        raise InputError(
            f"{made.place}: the name {made.name!r} is taken by the workbench, or is not an identifier; "
            "rename the function"
        )
    names = [*made.parameters, *made.memory]
    for name in names:
        if name in RESERVED or keyword.iskeyword(name) or not name.isidentifier() or names.count(name) > 1:
            raise InputError(
                f"{made.place}: {name!r} cannot name a parameter or memory, since it is reserved, is used twice "
                "or is not an identifier; choose another name"
            )
    for name, parameter in made.parameters.items():
        parameter.check(parameter.default, f"{made.place}: {name}")
    check_memory(made)
    registry[made.name] = made
    return made


@overload
def term(function: Scorer, *, parameters: Parameters | None = None, memory: Memory | None = None) -> Term: ...
@overload
def term(
    function: None = None, *, parameters: Parameters | None = None, memory: Memory | None = None
) -> Callable[[Scorer], Term]: ...
def term(
    function: Scorer | None = None, *, parameters: Parameters | None = None, memory: Memory | None = None
) -> Term | Callable[[Scorer], Term]:
    """Turn a function into a term, which gives each move a number. The term takes the function's name.

    Use it as a decorator on a function of `(node)`, `(node, move)` or `(node, move, own)`.

    `parameters` maps the name of each parameter to its default, or to a `Parameter`. `memory` maps the name of each
    array to its shape. The arrays hold 32-bit integers, which start at 0. The function reads parameters and arrays as
    attributes of `own`. A shape such as `{"side": 2, "target": 64}` also names the axes, which `workbench.memory` then
    shows.
    """

    def declare(function: Scorer) -> Term:
        made = Term(function.__name__, {"value": function}, declared(parameters), shapes(memory))
        made.axes = {name: tuple(it) for name, it in (memory or {}).items() if isinstance(it, Mapping)}
        return _register(made, TERMS, ("(node)", "(node, move)", "(node, move, own)"))

    return declare(function) if function else declare


def sketch(function: Callable[[chess.Board, chess.Move], SupportsFloat]) -> Term:
    """Turn a plain Python function of a `chess.Board` and a `chess.Move` into a term.

    Such a term is good for trying an idea, but it is slow, because it is not compiled.
    """
    name = function.__name__ if function.__name__.isidentifier() else "sketch"
    made = _register(Term(name, {"value": function}, is_sketch=True), TERMS, ("(board, move)",))
    warn(f"{made.place}: {name} runs in plain Python, which is slow; write it with @term for full speed")
    return made


@overload
def evaluation(function: Evaluator, *, parameters: Parameters | None = None) -> Term: ...
@overload
def evaluation(function: None = None, *, parameters: Parameters | None = None) -> Callable[[Evaluator], Term]: ...
def evaluation(
    function: Evaluator | None = None, *, parameters: Parameters | None = None
) -> Term | Callable[[Evaluator], Term]:
    """Turn a function into a static evaluation, which the search setting `evaluation` can then name.

    Use it as a decorator on a function of `(node)` or `(node, own)` that returns centipawns for the side to move.

    `parameters` maps the name of each parameter to its default, or to a `Parameter`. The function reads the parameters
    as attributes of `own`. To set or tune one, use the dotted name `search.evaluation.NAME`.
    """

    def declare(function: Evaluator) -> Term:
        made = Evaluation(function.__name__, {"value": function}, declared(parameters))
        for name in (name for name, parameter in made.parameters.items() if parameter.shape):
            raise InputError(
                f"{made.place}: {name!r} holds more than one value, which an evaluation's parameter cannot; "
                "declare a separate parameter for each value"
            )
        return _register(made, EVALUATIONS, ("(node)", "(node, own)"))

    return declare(function) if function else declare
