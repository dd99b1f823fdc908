"""`--repo` and `--build`, for the commands that take `git:REVISION` in place of an orderer."""

from argparse import Namespace
from typing import Any

from workbench.cli import options
from workbench.errors import InputError

SIDES = {"count": ("orderer",), "compare": ("baseline", "others"), "match": ("a", "b")}  # their arguments


def add_flags(commands: options.Commands) -> None:
    about = "git:REVISION in place of an orderer is the UCI engine that a branch, tag or commit builds."
    for name in SIDES:
        group = commands.choices[name].add_argument_group("revisions of an engine", about)
        group.add_argument("--repo", metavar="DIR", help="the folder of its repository to build in (default: this one)")
        what = "a shell command that makes the program {exe} (default: make EXE={exe})"
        group.add_argument("--build", metavar="COMMAND", help=what)


def build(arguments: Namespace) -> None:
    """Put its engine in the place of each revision. Without either flag, the API does that."""
    if arguments.command not in SIDES or (arguments.repo is None and arguments.build is None):
        return
    from workbench.uci import naming, revisions

    given = {revisions.REPO: arguments.repo, revisions.COMMAND: arguments.build}
    defaults, built = {key: value for key, value in given.items() if value is not None}, []

    def engine(word: Any) -> Any:
        if isinstance(word, list):
            return list(map(engine, word))
        if not word.startswith(revisions.PREFIX):
            return word
        revision, values = naming.split(word.removeprefix(revisions.PREFIX))
        built.append(revision)
        return revisions.load(revision, defaults | values)

    for name in SIDES[arguments.command]:
        setattr(arguments, name, engine(getattr(arguments, name)))
    if not built:
        raise InputError("--repo and --build are for revisions, which are named as in git:main")
