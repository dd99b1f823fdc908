"""The examples on a page of the manual."""

import io
import re
import shlex
from contextlib import redirect_stdout
from pathlib import Path

BLOCK = re.compile(r"^```(python|toml|console|sh|text)\n(.*?)^```", re.MULTILINE | re.DOTALL)
FILE_NAME = re.compile(r"# ([\w-]+\.(?:py|toml))\n")


def blocks(page, languages=("python", "toml", "console")):
    return [(language, text) for language, text in BLOCK.findall(page.read_text()) if language in languages]


def commands(text):
    lines = re.findall(r"^(?:\$ )?workbench ([^>\n]*)", text.replace("\\\n", ""), re.MULTILINE)
    return [shlex.split(line, comments=True) for line in lines]


def assert_shows(printed, shown):
    """`shown` has whole lines of what was printed, in a row. A line `...` stands for any number of lines."""
    lines = [r"(?:.*\n)*" if line == "..." else re.escape(line) + r" *\n" for line in shown.splitlines()]
    assert re.search("(?m)^" + "".join(lines), printed), f"the page shows\n{shown}\nbut this was printed:\n{printed}"


def _run_python(text, page, names):
    """The comment lines that follow a `print` show what it prints."""
    with redirect_stdout(io.StringIO()) as printed:
        exec(compile(text, str(page), "exec"), names)
    for comments in re.findall(r"(?m)^print\(.*\n((?:# .*\n)+)", text):
        assert_shows(printed.getvalue(), re.sub(r"(?m)^# ", "", comments))


def _run_commands(text, cli):
    """Return what the last one printed."""
    printed = ""
    for words in commands(text):
        status, printed, errors = cli(*words)
        assert status == 0, f"{words}: {errors}"
    return printed


def run(page, cli):
    """Run a page's examples in the present folder, and check the output that it shows.

    A block that begins with a file's name is saved under it. A `text` block shows what its own first line prints, or
    else what the `console` block before it prints.
    """
    names = {"__name__": "example"}
    printed = None
    for language, text in blocks(page, ("python", "toml", "console", "text")):
        if named := FILE_NAME.match(text):
            Path(named[1]).write_text(text)
        elif language == "python":
            _run_python(text, page, names)
        elif language == "text" and text.startswith("$ "):
            command, _, shown = text.partition("\n")
            assert_shows(_run_commands(command, cli), shown)
        elif language == "text" and printed is not None:
            assert_shows(printed, text)
        printed = _run_commands(text, cli) if language == "console" else None
