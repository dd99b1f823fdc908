"""The values that a whole number's type can hold, as far as its own file shows the type."""

import re
from typing import NamedTuple


class Limits(NamedTuple):
    least: int
    most: int

    @classmethod
    def of(cls, bits: int, is_signed: bool) -> "Limits":
        return cls(-(2 ** (bits - 1)), 2 ** (bits - 1) - 1) if is_signed else cls(0, 2**bits - 1)


INT = Limits.of(32, is_signed=True)
LONG = Limits.of(63, is_signed=True)  # a bit short, so that sums of such numbers fit NumPy's and Optuna's integers
UNSIGNED_LONG = Limits(0, LONG.most)
TYPES = {  # the first that matches holds
    r"u8|uint8(_t)?|unsigned char|u_?char|byte|UByte": Limits.of(8, is_signed=False),
    r"i8|int8(_t)?|char|sbyte|Byte": Limits.of(8, is_signed=True),
    r"u16|uint16(_t)?|unsigned short|ushort|UShort": Limits.of(16, is_signed=False),
    r"i16|int16(_t)?|short|Short": Limits.of(16, is_signed=True),
    r"u64|U64|uint64(_t)?|unsigned long|ulong|usize|size_t": UNSIGNED_LONG,
    r"i64|int64(_t)?|long|Long|isize": LONG,
    r"u32|uint32(_t)?|uint|unsigned|UInt": Limits.of(32, is_signed=False),
    r"i32|int32(_t)?|int|Int": INT,
}
TYPED_ARRAYS = r"\b(Uint|Int)(8|16|32)Array\b"  # of JavaScript
HAS_SIGNED_BYTES = (".java", ".kt")
HAS_NO_INT_TYPE = (".py", ".js", ".mjs", ".cjs", ".ts", ".go")  # or one of 64 bits
MOST_ALIASES = 4  # in a chain


def _named_in(words: str, suffix: str) -> Limits | None:
    words = re.sub(TYPED_ARRAYS, lambda found: f"{found[1].lower()}{found[2]}", words)
    if suffix in HAS_SIGNED_BYTES:
        words = re.sub(r"\bbyte\b", "i8", words)
    if suffix in HAS_NO_INT_TYPE:
        words = re.sub(r"\bint\b", "i64", words)
    return next((limits for names, limits in TYPES.items() if re.search(rf"\b({names})\b", words)), None)


def _aliases(code: str) -> dict[str, str]:
    aliases = {found[2]: found[1] for found in re.finditer(r"\btypedef\s+([\w\s]+?)\s+(\w+)\s*;", code)}
    return aliases | {found[1]: found[2] for found in re.finditer(r"\b(?:using|type)\s+(\w+)\s*=?\s*([\w: ]+)", code)}


def _declared_in(words: str, code: str, suffix: str) -> Limits | None:
    aliases = _aliases(code)
    for _ in range(MOST_ALIASES):
        words = re.sub(r"\w+", lambda word: aliases.get(word[0], word[0]), words)
    return _named_in(words, suffix)


def _of_variable(target: str, code: str, suffix: str) -> Limits | None:
    """`target` is assigned to, as in `list->moves[i].score`. Its type counts only if all its declarations agree."""
    names = re.findall(r"\w+", re.sub(r"\[[^]]*\]", "", target))
    if not names:
        return None
    declarations = re.findall(
        rf"((?:unsigned\s+)?\w+)[ \t]+{names[-1]}\s*[;\[=,]|\b{names[-1]}[ \t]*:?[ \t]*(\w+)", code
    )
    found = {_declared_in(" ".join(words), code, suffix) for words in declarations} - {None}
    return found.pop() if len(found) == 1 else None


def limits_of(code: str, start: int, end: int, value: int, suffix: str) -> Limits:
    """Of the number from `start` to `end`, or of the cells of the table that begins there. `suffix` is the file's.

    Where no type is seen, the number is taken for an `int`, in a language that has such a type.
    """
    own_type = re.compile(r"_?(\w*)(?:\s+as\s+(\w+))?").match(code, end)
    assert own_type
    spelled = re.sub(r"(?i)^u?ll?u?$", "long", own_type[1])
    found = _named_in(f"{spelled} {own_type[2] or ''}", suffix)
    before = re.sub(r";\s*\w+\s*\]", "]", code[max(start - 500, 0) : start])  # as in Rust's `[u8; 6]`
    statement = re.split(r"[;\n{}]", before.rstrip())[-1]
    target, *assigned = re.split(r"(?<![=!<>])=(?![=>])", statement, maxsplit=1)
    if assigned:
        target = re.sub(r"\([^()]*\)", "", target)  # a condition before the assignment
        initial = re.compile(r"[^{\[(\n]*").match(code, start)  # as `np.array`, or `new Int16Array`
        found = found or _declared_in(f"{target} {initial[0] if initial and start == end else ''}", code, suffix)
        found = found or _of_variable(target.rstrip("+-|*: "), code, suffix)
    usual = LONG if suffix in HAS_NO_INT_TYPE else INT
    fitting = [limits for limits in (found, usual) if limits and limits.least <= value <= limits.most]
    return fitting[0] if fitting else Limits(min(LONG.least, value), max(LONG.most, value))
