"""`own` in translated code. A term's are the file's constants and memory; a helper's become its arguments."""

from abc import ABC, abstractmethod
from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from workbench.orderers.rules import Instance
from workbench.porting.code.module import Module, identifier
from workbench.porting.code.parts import (
    BITS,
    F32,
    I32,
    MEMORY,
    Access,
    Array,
    Code,
    Definition,
    Field,
    Kind,
    Record,
    Scalar,
    Untranslatable,
)
from workbench.porting.code.source import Source
from workbench.porting.constants import meaning

MOST_LOOSE_NUMBERS = 3  # a helper that reads more of a term's parameters gets them as one record


class Own(ABC):
    kinds: dict[str, Kind]
    numbers: list[str]  # the parameters that are not tables

    def attribute(self, name: str) -> Code:
        if name not in self.kinds:
            raise Untranslatable(f"the term has no parameter or memory {name!r}")
        return self.get(name)

    @abstractmethod
    def get(self, key: str | Record) -> Code:
        """A parameter, an array of memory, or a record of several parameters."""


class TermOwn(Own):
    def __init__(self, module: Module, name: str, instance: Instance) -> None:
        self.module = module
        self.name = name
        self.heading = f"Term {name}"
        term = instance.term
        self.constants: dict[str, tuple[ArrayLike, str]] = {
            key: (np.asarray(kind.encode(instance.values[key]), kind.dtype), meaning(term.name, key, kind))
            for key, kind in term.parameters.items()
        }
        memory: dict[str, Scalar | Array] = {key: Array(I32, shape) for key, shape in term.memory.items()}
        self.constants |= {key: (array, "") for key, array in instance.arrays.items()}
        if term.notes:
            memory["notes"] = Array(BITS, term.notes)
        if scratch := instance.scratch:
            memory |= {key: Array(F32, shape) for key, shape in scratch.items()} | {"key": BITS}
        self.fields = {}
        for key, kind in memory.items():
            field = module.name(identifier(f"{name} {key}").lower())
            self.fields[key] = module.add(Field(field, "memory", lines=module.language.field(field, kind), kind=kind))
        self.kinds = {key: self.get(key).kind for key in self.constants} | memory
        self.numbers = [key for key in self.constants if isinstance(self.kinds[key], Scalar)]

    def get(self, key: str | Record) -> Code:
        module = self.module
        if isinstance(key, Record):
            return self._record(key)
        if key in self.constants:
            return module.constant(f"{self.name} {key}", *self.constants[key], self.heading)
        module.use(self.fields[key])
        module.open[-1].memory = max(module.open[-1].memory, Access.READS)
        return Code(module.language.memory(self.fields[key].name), self.kinds[key], home=MEMORY)

    def _record(self, kind: Record) -> Code:
        module = self.module
        language = self.module.language
        values = [self.get(field) for field, _ in kind.fields]
        if (self, kind) not in module.known:
            name = module.name(identifier(f"{self.name} {kind.name.removesuffix('Parameters')}").upper())
            lines = language.record_constant(language.global_name(name), kind, values)
            module.known[self, kind] = module.add(Definition(name, "constant", lines=lines, heading=self.heading))
        module.use(module.known[self, kind])
        return Code(language.global_name(module.known[self, kind].name), kind)


class PassedOwn(Own):
    """A helper's. `declare` gives the helper a parameter for each part that it reads."""

    def __init__(
        self, module: Module, given: Own, source: Source, name: str, declare: Callable[[str | Record, Kind], Code]
    ) -> None:
        self.module = module
        self.kinds = given.kinds
        self.numbers = given.numbers
        self.declare = declare
        self.taken: dict[str | Record, Code] = {}
        read = source.attributes_of(name) - module.language.reserved
        fields = tuple(
            (key, kind) for key in self.numbers if key in read and isinstance(kind := self.kinds[key], Scalar)
        )
        self.record: Record | None = None
        if len(fields) > MOST_LOOSE_NUMBERS:
            title = identifier(source.function.__name__).title().replace("_", "")
            kinds = [it for it in module.known if isinstance(it, Record) and it.name.startswith(title)]
            same = [kind for kind in kinds if kind.fields == fields]
            self.record = same[0] if same else Record(f"{title}{len(kinds) + 1 if kinds else ''}Parameters", fields)
            module.record(self.record, "parameters")

    def get(self, key: str | Record) -> Code:
        if self.record and isinstance(key, str) and key in dict(self.record.fields):
            return Code(f"{self.get(self.record).text}.{key}", self.kinds[key])
        if key not in self.taken:
            self.taken[key] = self.declare(key, self.kinds[key] if isinstance(key, str) else key)
        return self.taken[key]
