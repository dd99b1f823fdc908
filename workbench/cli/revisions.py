"""`--repo` and `--build`, for the commands that take `git:REVISION` in place of an orderer."""

from argparse import Namespace

from workbench.cli import options
from workbench.documents import listed
from workbench.errors import InputError

SIDES: dict[str, tuple[str, ...]] = {
    "count": ("orderer",),
    "compare": ("baseline", "others"),
    "match": ("a", "b"),
}  # their arguments
SIDES["tune"] = ()  # which takes both as keys of its experiment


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
    from workbench.uci.naming import in_repository

    given = {name: getattr(arguments, name) for name in SIDES[arguments.command]}
    for name, words in given.items():
        built = [in_repository(word, arguments.repo, arguments.build) for word in listed(words)]
        setattr(arguments, name, built if isinstance(words, list) else built[0])
    if given and all(getattr(arguments, name) == words for name, words in given.items()):
        raise InputError("--repo and --build are for revisions, which are named as in git:main")
