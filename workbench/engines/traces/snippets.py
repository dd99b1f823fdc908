"""The lines that an author adds to an engine, in its own language."""

from collections import Counter
from collections.abc import Iterable
from pathlib import PurePath
from typing import NamedTuple

# Without this, Node keeps all further output to itself once the pipe has been full, until the search has ended.
FOR_NODE = "process.stdout._handle.setBlocking(true);"


class Language(NamedTuple):
    name: str
    suffixes: tuple[str, ...]
    with_move: str  # prints WORD, the ply and the move
    without_move: str
    comment: str = "//"
    at_the_start: str = ""


LANGUAGES = (
    Language("C", (".c",), 'printf("WORD %d %s\\n", ply, move_to_uci(move));', 'printf("cut %d\\n", ply);'),
    Language(
        "C++",
        (".cpp", ".cc", ".cxx", ".hpp"),
        "std::cout << \"WORD \" << ply << ' ' << move_to_uci(move) << '\\n';",
        "std::cout << \"cut \" << ply << '\\n';",
    ),
    Language("Rust", (".rs",), 'println!("WORD {} {}", ply, mv.to_uci());', 'println!("cut {}", ply);'),
    Language("Go", (".go",), 'fmt.Println("WORD", ply, move.UCI())', 'fmt.Println("cut", ply)'),
    Language(
        "Java",
        (".java", ".jar"),
        'System.out.println("WORD " + ply + " " + toUci(move));',
        'System.out.println("cut " + ply);',
    ),
    Language("Kotlin", (".kt",), 'println("WORD $ply ${move.toUci()}")', 'println("cut $ply")'),
    Language(
        "C#", (".cs", ".dll"), 'Console.WriteLine($"WORD {ply} {move.ToUci()}");', 'Console.WriteLine($"cut {ply}");'
    ),
    Language(
        "JavaScript",
        (".js", ".mjs", ".cjs", ".ts"),
        "console.log(`WORD ${ply} ${moveToUci(move)}`);",
        "console.log(`cut ${ply}`);",
        at_the_start=FOR_NODE,
    ),
    Language("Python", (".py",), 'print("WORD", ply, move.uci())', 'print("cut", ply)', "#"),
    Language(
        "Zig",
        (".zig",),
        'stdout.print("WORD {d} {s}\\n", .{ ply, move.toUci() }) catch {};',
        'stdout.print("cut {d}\\n", .{ply}) catch {};',
    ),
)


def _language_of(files: Iterable[str]) -> Language:
    """Take the language that has most of the files. Where none has any, take C, which any author can read."""
    suffixes = Counter(PurePath(name).suffix.lower() for name in files)
    return max(LANGUAGES, key=lambda language: sum(suffixes[suffix] for suffix in language.suffixes))


def lines_to_add(files: Iterable[str]) -> str:
    """`files` are the names of an engine's sources, or the words of its command."""
    language = _language_of(files)
    main_line = language.with_move.replace("WORD", "try")
    quiescence_line = language.with_move.replace("WORD", "qtry")
    statements = {
        "in the main search and at the root, just before each move is searched": main_line,
        "in the quiescence search, just before each move is searched": quiescence_line,
        "in both, where a move fails high": language.without_move,
    }
    if language.at_the_start:
        statements["once, where the program starts"] = language.at_the_start
    lines = [
        f"Add these lines to its search. They are in {language.name}; use your own names for the ply and the move."
    ]
    for where, statement in statements.items():
        lines += ["", f"    {language.comment} {where}", f"    {statement}"]
    return "\n".join(lines)
