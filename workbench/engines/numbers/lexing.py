"""Source code without its comments and strings, by Pygments' lexers. Every offset stays as it is."""

import re
from pathlib import PurePosixPath
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from pygments.lexer import Lexer

LANGUAGES = {
    "cpp": ".c .h .cc .cpp .cxx .hh .hpp .hxx .inl .ipp .cs",  # that of C# takes a line in brackets for an attribute
    "rust": ".rs",
    "go": ".go",
    "java": ".java",
    "javascript": ".js .mjs .cjs",
    "typescript": ".ts",
    "python": ".py",
    "zig": ".zig",
}
SUFFIXES = {suffix: language for language, suffixes in LANGUAGES.items() for suffix in suffixes.split()}
LIKE_PYTHON = re.compile(r'"""|#(?!\s*(?:define|include|if|ifn?def|else|elif|endif|pragma)\b|!?\[)')
DEFINE = re.compile(r"[ \t]*#[ \t]*define\b")


def is_compiled(name: str) -> bool:
    """Whether a file of this name is code that does nothing until it is compiled."""
    return SUFFIXES.get(PurePosixPath(name).suffix.lower()) not in (None, "python", "javascript", "typescript")


class Lexed(NamedTuple):
    code: str  # with spaces in place of comments, strings, and directives other than #define
    comments: dict[int, str]  # by line


def _lexer(text: str, suffix: str) -> "Lexer":
    """A pasted text has no suffix."""
    from pygments.lexers import get_lexer_by_name

    is_python = LIKE_PYTHON.search(text) and "//" not in text and "/*" not in text
    return get_lexer_by_name(SUFFIXES.get(suffix.lower(), "python" if is_python else "cpp"))


def lex(text: str, suffix: str = "") -> Lexed:
    from pygments.token import Comment, String

    plain = re.sub(r"\r|^\xef\xbb\xbf", lambda found: " " * len(found[0]), text)
    code = list(plain)
    comments: dict[int, str] = {}
    line = 1
    for start, kind, token in _lexer(plain, suffix).get_tokens_unprocessed(plain + "\n"):
        is_directive = kind in Comment.Preproc or kind in Comment.PreprocFile
        is_definition = is_directive and DEFINE.match(plain, plain.rfind("\n", 0, start) + 1)
        if kind in String or (kind in Comment and not is_definition):
            code[start : start + len(token)] = re.sub(r"[^\n]", " ", token)
        if (kind in Comment and not is_directive) or kind in String.Doc:
            for number, words in enumerate(token.split("\n"), line):
                comments[number] = f"{comments.get(number, '')} {words}"
        line += token.count("\n")
    return Lexed("".join(code)[: len(text)], comments)


def end_of_value(code: str, start: int) -> int:
    """Where the value that begins here ends: at a `;`, a comma or a line's end, outside all brackets."""
    depth = 0
    for mark in re.compile(r"[][(){};,\n]").finditer(code, start):
        depth += (mark[0] in "[({") - (mark[0] in "])}")
        if depth < 0 or (depth == 0 and mark[0] in ";,\n"):
            return mark.start()
    return len(code)
