"""What translated code is made of: kinds of value, expressions, and named definitions."""

from dataclasses import dataclass, field
from enum import Enum, IntEnum, auto
from typing import TypeAlias


class Untranslatable(Exception):
    """Says what cannot be translated. Whoever is reading the source adds the file and line."""


class Scalar(Enum):
    BOOL = auto()
    I32 = auto()  # only in arrays: it is read as an INT
    INT = auto()  # 64 bits, signed
    BITS = auto()  # the same to a term, but spelt unsigned, as engines have their bitboards
    UNSIGNED = auto()  # 64 bits that are unsigned to a term too
    F32 = auto()
    F64 = auto()
    NODE = auto()
    MOVE = auto()
    VOID = auto()


BOOL, I32, INT, BITS, UNSIGNED, F32, F64, NODE, MOVE, VOID = Scalar
WORDS = (BITS, UNSIGNED)
FLOATS = (F32, F64)
NUMBERS = (BOOL, INT, *WORDS, *FLOATS)


@dataclass(frozen=True)
class Array:
    cell: Scalar
    shape: tuple[int, ...]  # a function's parameter has 0 first: any length

    @property
    def row(self) -> "Array | Scalar":
        return Array(self.cell, self.shape[1:]) if self.shape[1:] else self.cell


@dataclass(frozen=True)
class Record:
    name: str
    fields: tuple[tuple[str, Scalar], ...]


Kind: TypeAlias = Scalar | Array | Record
MEMORY = "the orderer's memory"


@dataclass(frozen=True)
class Code:
    """An expression."""

    text: str
    kind: Kind
    operator: str = ""  # the outermost: a binary one, "unary", "as" or "?"
    wide: bool = True  # its compiler takes it for 64 bits, which it does not a numeral
    value: float | None = None  # of a constant
    right: "Code | None" = None  # the operand of a binary operator
    is_one_bit: bool = False
    bits: int = 64  # that its size is known to fit in
    home: str = ""  # of what can be written: MEMORY, or a parameter's name
    node: "Code | None" = None  # of a move

    @property
    def is_numeral(self) -> bool:
        return self.value is not None and self.text.lstrip("-")[0].isdigit()


class Access(IntEnum):
    NONE = 0
    READS = 1
    WRITES = 2


@dataclass(eq=False)
class Definition:
    """It is written out, in its section of the template, only if something that is written out uses it."""

    name: str
    section: str
    comment: str = ""
    lines: list[str] = field(default_factory=list)
    uses: list["Definition"] = field(default_factory=list)
    heading: str = ""


@dataclass
class Parameter:
    name: str
    kind: Kind
    is_written: bool = False
    is_used: bool = True


@dataclass(eq=False)
class Function(Definition):
    """`lines` is its body. The sections are "asked", "default", "helper", "term" and "public"."""

    parameters: list[Parameter] = field(default_factory=list)
    result: Kind = VOID
    memory: Access = Access.NONE

    @property
    def takes_orderer(self) -> bool:
        """The public functions always do, so that they are called alike for every orderer."""
        return bool(self.memory) or self.section == "public"

    @property
    def is_view(self) -> bool:
        return self.section in ("asked", "default")


@dataclass(eq=False)
class Field(Definition):
    """Of the orderer's memory."""

    kind: Scalar | Array = INT
