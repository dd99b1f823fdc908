"""The examples on a page of the manual."""

import re
import shlex
from pathlib import Path

BLOCK = re.compile(r"^```(python|toml|console|sh)\n(.*?)^```", re.MULTILINE | re.DOTALL)
FILE_NAME = re.compile(r"# ([\w-]+\.(?:py|toml))\n")


def blocks(page, languages=("python", "toml", "console")):
    return [(language, text) for language, text in BLOCK.findall(page.read_text()) if language in languages]


def commands(text):
    lines = re.findall(r"^(?:\$ )?workbench ([^>\n]*)", text.replace("\\\n", ""), re.MULTILINE)
    return [shlex.split(line, comments=True) for line in lines]


def run(page, cli):
    """In the present folder. A block that begins with a file's name is saved under it."""
    names = {"__name__": "example"}
    for language, text in blocks(page):
        if named := FILE_NAME.match(text):
            Path(named[1]).write_text(text)
        elif language == "python":
            exec(compile(text, str(page), "exec"), names)
        elif language == "console":
            for words in commands(text):
                status, _, errors = cli(*words)
                assert status == 0, f"{words}: {errors}"
