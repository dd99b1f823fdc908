"""An orderer made ready for the kernel: compiled hooks, and the storage that holds its numbers and memory."""

from functools import cached_property
from typing import Any

import numba
import numpy as np
from numba import types
from numpy.typing import NDArray

from workbench.errors import warn
from workbench.files import digest
from workbench.kernel.compiler import compiled_folder, source_digest
from workbench.kernel.constants import EVENTS
from workbench.kernel.frames import forget_peek
from workbench.kernel.native import pointer_to
from workbench.kernel.picker import move_in, sort_key
from workbench.kernel.records import record
from workbench.orderers.compile.dispatchers import compiled
from workbench.orderers.compile.frozen import Frozen, fingerprint, frozen, is_pinned
from workbench.orderers.compile.hooks import generated_hook, whole
from workbench.orderers.compile.sealed import (
    MOVE,
    NODE,
    SEARCH_MOVE,
    SEARCH_NODE,
    move_view,
    node_view,
    search_move,
    search_node,
)
from workbench.orderers.compile.source import Source
from workbench.orderers.orderer import Orderer
from workbench.orderers.rules import Instance
from workbench.orderers.term import TERMS, Term


def _own_layout(instance: Instance) -> np.dtype[np.void]:
    """The record that a term's functions get as `own`."""
    term = instance.term
    fields: dict[str, Any] = {name: (kind.dtype, kind.shape) for name, kind in term.parameters.items()}
    fields |= {name: ("i4", shape) for name, shape in term.memory.items()}
    fields |= {name: (array.dtype, array.shape) for name, array in instance.arrays.items()}
    if term.notes:
        fields["notes"] = "i8", term.notes
    if scratch := instance.scratch:
        fields |= {name: ("f4", shape) for name, shape in scratch.items()} | {"key": "i8"}
    return record(**fields or {"nothing": "i8"})


def _as_it_is_now(term: Term) -> Term:
    """Freeze a term, and warn if its cell or file has been changed and run again since the orderer took it."""
    copy, newest = frozen(term), TERMS.get(term.name, term)
    defined_again = newest.functions["value"].__code__ is not term.functions["value"].__code__
    if defined_again and not isinstance(term, Frozen) and term.name != "sketch":
        earlier, later = ((fingerprint(it), repr(it.parameters)) for it in (copy, newest))
        if earlier != later:
            warn(
                f"{newest.place}: {term.name} was defined again, but an orderer that was made before still uses "
                "the old definition; make the orderer again to use the new one"
            )
    return copy


class Program:
    def __init__(self, orderer: Orderer) -> None:
        self.orderer = orderer
        self.frozen = orderer.map_terms(_as_it_is_now)  # the fingerprint and the hooks both come from this
        self.source = source = Source(self.frozen)
        owns = {f"term{index}": _own_layout(instance) for index, instance in enumerate(source.instances)}
        self.layout = record(numbers=("i8", len(source.numbers) + 1), values=("i8", len(owns) + 1), **owns)
        self.terms = [instance.term for instance in source.instances]
        self.structure = digest(source.hooks, str(self.layout), list(map(fingerprint, self.terms)))
        self._addresses: dict[str, int] = {}

    @cached_property
    def fingerprint(self) -> str | None:
        """The same for two programs only if they order alike. None where a plug-in cannot be pinned."""
        if not all(map(is_pinned, self.terms)):
            return None
        values = [(instance.values, instance.weights and instance.weights.digest) for instance in self.source.instances]
        return digest(source_digest("orderers"), self.structure, self.source.numbers, self.orderer.switches, values)

    @cached_property
    def initial(self) -> NDArray[np.uint8]:
        """The storage with empty memory, as bytes."""
        storage = np.zeros(1, self.layout)
        storage["numbers"][0, :-1] = self.source.numbers
        for index, instance in enumerate(self.source.instances):
            own = storage[f"term{index}"]
            for name, kind in instance.term.parameters.items():
                own[name] = kind.encode(instance.values[name])
            for name, array in instance.arrays.items():
                own[name] = array
        return storage.view(np.uint8)

    def hook(self, name: str) -> int:
        """The address of a hook, compiled if need be; 0 if this orderer has none of that name."""
        if name not in self.source.hooks:
            return 0
        if name not in self._addresses:
            self._addresses[name] = self._compiled_hook(name)
        return self._addresses[name]

    def _compiled_hook(self, name: str) -> int:
        sketches = [id(term.functions["value"]) for term in self.terms if term.is_sketch]
        places = [term.place for term in self.terms if not term.is_built_in]
        key, folder = digest(self.structure, sketches, places), compiled_folder("orderers")
        return generated_hook(name, key, self.source.hooks[name], self._globals, None if places else folder)

    def _globals(self) -> dict[str, object]:
        helpers = (node_view, move_view, sort_key, move_in, forget_peek, whole, search_node, search_move)
        names: dict[str, object] = {helper.__name__: helper for helper in helpers} | {"own_at": pointer_to(self.layout)}
        for index, role in sorted(self.source.calls):
            term, own = self.terms[index], numba.from_dtype(self.layout[f"term{index}"])
            special: dict[str, tuple[object, ...]] = {
                "on_new_search": (NODE, own),
                "at_least": (NODE, MOVE, types.int64),
            }
            special |= {
                event: (SEARCH_NODE, SEARCH_MOVE, own) if has_move else (SEARCH_NODE, own)
                for event, has_move in EVENTS.items()
            }
            arguments = special.get(role, (NODE, MOVE, own))[: term.arity(role)]
            names[f"{role}{index}"] = compiled(term, role, arguments)
        return names
