"""The operations that follow the FEN fields of an EPD line."""

import re

from workbench.suites.faults import Fault

QUOTES = '"\u201c\u201d\u201e'
OWN = ("id", "game", "bm", "am", "moves", "reached_from", "hmvc", "fmvn")  # the rest are a position's tags
OPERATION = re.compile(
    rf"""[\s;,|]*+(?:
      (?P<name>[^\W\d]\w*+)(?:\s*+[=:]\s*+|\s++|(?=[{QUOTES}]))
      (?:"(?P<quoted>(?:[^"\\]|\\.)*+)"(?=\s*+(?:[;,]|$)|\s++[^\W\d]\w*+\s)
        |\u201c(?P<curly>[^\u201d]*+)\u201d
        |(?P<bare>[^;]++))
      |(?P<remark>[^;]++))""",
    re.VERBOSE,
)
# Where a semicolon is missing. From c1 to c8 are squares too, so those count only before a quote.
NEXT_OPCODE = re.compile(
    r'(?<=[\s,])(?:(?i:bm|am|id|dm|ce|pv|sm|acd|acn|acs|hmvc|fmvn|c0|c9)\s|D\d+\s+\d|[a-z]\w*+\s+")'
)
NEXT_AFTER_TEXT = re.compile(r'(?<=\s)(?:(?:id|c\d)\s+"|[ab]m\s+(?:[KQRBN]?[a-h1-8x-]{2,5}|O-O|#-?\d)(?![a-z]))')
# Marks or numbers in front of an opcode, such as a spare dash or a game's result. They begin no comment.
LITTER = re.compile(r'(?!#|//|%)[\W\d_]+?(?=(?i:[ab]m|dm|id|moves|hmvc|fmvn)\s|c\d\s+")')
COMMENT = re.compile(r"c\d|comment")
ESCAPES = {"\\": "\\", '"': '"', "n": "\n", "r": "\r", "t": "\t"}
ESCAPED = {ord(character): "\\" + letter for letter, character in ESCAPES.items()}
BOARD = re.compile(r"(?:/[1-8pnbrqkPNBRQK]{1,8}){7}")


def read_operations(text: str) -> dict[str, str]:
    """Opcode to operand. Text that has no opcode is kept as `comment`."""
    operations: dict[str, str] = {}
    start = 0
    remarks = []
    while found := OPERATION.match(text, start):
        name, quoted, curly, bare, remark = found.groups()
        start = found.end()
        if bare is not None and not name.isascii():  # prose, not an opcode
            remark = text[found.start("name") : start]
        elif remark is not None and (litter := LITTER.match(remark)):
            remark, start = litter[0], found.start("remark") + litter.end()
        if remark is not None:
            name = "comment"
            value = remark.strip(QUOTES + " \t',|")
            if not any(map(str.isalnum, value)):
                continue
            remarks.append(value)
        elif bare is not None:
            name = opcode(name)
            if cut := (NEXT_AFTER_TEXT if name == "id" or COMMENT.fullmatch(name) else NEXT_OPCODE).search(bare):
                bare, start = bare[: cut.start()], found.start("bare") + cut.start()
            value = bare.strip().strip(QUOTES + " ,")
        else:
            name = opcode(name)
            value = curly if quoted is None else _unescape(quoted)
        if quoted is None and "/" in value and BOARD.search(value) and not re.fullmatch(r"c\d", name):
            raise Fault("a second position on the same line")
        if name in operations:
            value = f"{operations[name]}{' ' if name in OWN else '; '}{value}"
        operations[name] = value
    if len(remarks) == 2 and (perft := re.fullmatch(r"(\d\d?); (\d+)", operations["comment"])):
        del operations["comment"]
        operations[f"D{perft[1]}"] = perft[2]  # "FEN; depth; leaves"
    return operations


def opcode(name: str) -> str:
    """Opcodes are in lower case, but for perft's D1, D2 and so on."""
    return name.upper() if name[0] in "Dd" and name[1:].isdigit() else name.lower()


def _unescape(text: str) -> str:
    return re.sub(r"\\(.)", lambda found: ESCAPES.get(found[1], found[0]), text) if "\\" in text else text


def quote(text: str) -> str:
    return f'"{text.translate(ESCAPED)}"'
