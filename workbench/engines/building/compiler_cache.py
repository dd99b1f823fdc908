"""Stands in for a C or C++ compiler, so that a command such as `gcc *.c` compiles only the files that have changed.

    python compiler_cache.py FOLDER COMPILER ARGUMENT...

An object file is kept in FOLDER under the hash of its flags and its preprocessed text. Any other command, and any that
fails, goes to the compiler as it is. This runs once for each command, so it imports nothing of the workbench.
"""

import hashlib
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

SOURCES = (".c", ".cc", ".cpp", ".cxx")
NO_PLAIN_LINK = ("-c", "-E", "-S", "-x", "-M", "@", "-include", "-fprofile", "-fwhole", "-fsyntax", "-save", "--cover")
UNSEEN_INPUTS = (b".incbin", b".include")  # the assembler reads these files, and the preprocessor does not


def _object_of(source: str, compile_command: list[str], folder: Path) -> str:
    preprocess = [*compile_command, "-E", "-fno-working-directory", source]
    text = subprocess.run(preprocess, capture_output=True, check=True).stdout
    if any(word in text for word in UNSEEN_INPUTS):
        return source
    kept = folder / f"{hashlib.sha256(repr(preprocess).encode() + text).hexdigest()}.o"
    if not kept.exists():
        draft = kept.with_suffix(f".{os.getpid()}")
        subprocess.run([*compile_command, "-c", source, "-o", draft], capture_output=True, check=True)
        draft.replace(kept)
    return str(kept)


def _with_objects(command: list[str], folder: Path) -> list[str]:
    sources = [word for word in command[1:] if word.endswith(SOURCES) and not word.startswith("-")]
    if len(sources) < 2 or any(word.startswith(NO_PLAIN_LINK) for word in command[1:]):
        return command
    compile_command = [word for word in command if word not in sources]
    if "-o" in compile_command:
        at = compile_command.index("-o")
        del compile_command[at : at + 2]
    try:
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            objects = list(pool.map(lambda source: _object_of(source, compile_command, folder), sources))
    except subprocess.CalledProcessError:
        return command
    replacements = dict(zip(sources, objects, strict=True))
    return [replacements.get(word, word) for word in command]


if __name__ == "__main__":
    linking = _with_objects(sys.argv[2:], Path(sys.argv[1]))
    os.execv(linking[0], linking)
