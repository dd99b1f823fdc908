"""Making a command's call, and printing what it returns. A function here returns the exit status, or None for 0."""

import io
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any, NamedTuple

import workbench
from workbench import documents
from workbench.cli import extras
from workbench.errors import InputError, warn
from workbench.rows import as_csv, as_json, printable

if TYPE_CHECKING:
    from workbench.decisions.decision import Decision
    from workbench.runs.outputs import Output

WORSE = 1  # the exit status
SPELLERS = {"csv": as_csv, "json": as_json}


class Request(NamedTuple):
    verb: str
    call: str  # its name in `workbench`
    keys: dict[str, Any]

    def result(self, **changes: Any) -> Any:
        return getattr(workbench, self.call)(**self.keys | changes)

    def output(self, option: str, path: str | Path) -> "Output":
        from workbench.runs.outputs import Output

        return Output(Path(path), f"{self.verb} --{option}")


def _tell(text: str) -> None:
    print(printable(text), file=sys.stderr)


def _status(decision: "Decision") -> int:
    if decision.action == "play a match" and decision.basis != "games":
        warn("--fail-if-worse: without games, the exit status does not say which side is stronger; add --confirm")
    return WORSE if decision.worse else 0


def _shown(request: Request, asked: extras.RowsOut) -> Any:
    """Make the call, and print or write its result."""
    targets = {form: target for form in SPELLERS if (target := getattr(asked, form))}
    outputs = {form: request.output(form, target) for form, target in targets.items() if target != "-"}
    for output in outputs.values():
        output.check()
    result = request.result()
    for form in targets:
        write = outputs[form].write if form in outputs else sys.stdout.write
        write(SPELLERS[form](result.frame))
    if len(outputs) == len(targets):
        print(printable(result.details() if getattr(asked, "details", False) else str(result)))
    return result


def show(request: Request, asked: extras.RowsOut) -> int:
    result = _shown(request, asked)
    return _status(result.decision) if getattr(asked, "fail_if_worse", False) else 0


def show_kept(request: Request, asked: extras.RowsOut) -> int:
    out = request.keys.get("out")
    if not out and request.keys.keys() & {"title", "notes"}:
        raise InputError("--title and --notes are for the report, which needs --out")
    status = show(request, asked)
    if out:
        _tell(f"The report is {Path(out, 'report.html')}")
    return status


def run_experiment(request: Request, asked: extras.RowsOut) -> int:
    """A cell that failed makes the whole command fail, after its report is written."""
    result = _shown(request, asked)
    if failures := getattr(result, "failures", None):
        name, cause = next(iter(failures.items()))
        raise InputError(f"{len(failures):,} of the cells failed. The first was {name}: {cause}")
    return 0


def train(request: Request, asked: extras.RowsOut) -> int:
    return show(request._replace(keys={"out": True} | request.keys), asked)


def report(request: Request, _asked: object) -> None:
    keys = request.keys
    path = request.result()
    if "-" in (keys.get(form) for form in ("markdown", "latex", "csv")):
        return
    if "table" in keys and not keys.keys() & {"markdown", "latex"}:
        from workbench.browsing.report import opened, render
        from workbench.browsing.spec import ReportSpec

        result, page, _ = opened(ReportSpec.of(keys))
        sys.stdout.write(render(result, "text", keys["table"], page))
    else:
        print(printable(f"The report is {path}"))


def _save(request: Request, saved: Any, out: str) -> None:
    """An orderer may need files of weights beside its own."""
    with TemporaryDirectory() as folder:
        saved.save(Path(folder, Path(out).name or "orderer.toml"))
        files = {
            request.output(
                "out", out if path.name == Path(out).name else Path(out).parent / path.name
            ): path.read_bytes()
            for path in Path(folder).iterdir()
        }
    request.output("out", out).check(files.get(request.output("out", out)))
    for output, content in files.items():
        output.check(content)
    for output, content in files.items():
        output.write(content)


def show_or_save(request: Request, asked: extras.Saving) -> None:
    keys = request.keys
    if not asked.out:
        show(request, asked)
    elif "source" not in keys:
        raise InputError(f"--out needs {'an ORDERER' if request.verb == 'orderers' else 'a SEARCH'} to save")
    else:
        resolve: Any = workbench.orderer if request.verb == "orderers" else workbench.search
        _save(request, resolve(keys["source"], set=keys.get("set"), drop=keys.get("drop", ())), asked.out)


def _file(asked: extras.TextOut) -> str | None:
    return None if asked.out == "-" else asked.out


def _write(request: Request, asked: extras.TextOut, text: str) -> None:
    if path := _file(asked):
        request.output("out", path).write(text)
    else:
        sys.stdout.write(text)


def export(request: Request, asked: extras.TextOut) -> None:
    exported = request.result()
    is_only_checked = request.keys.get("check") and not request.keys.get("code")
    if _file(asked) or not is_only_checked:
        _write(request, asked, exported.text)
    if exported.verdict:
        print(printable(exported.verdict), file=sys.stdout if _file(asked) or is_only_checked else sys.stderr)


def import_table(request: Request, asked: extras.TextOut) -> None:
    from workbench.orderers.writing import as_toml

    source = request.keys.get("source", "-")
    imported = request.result(
        source=documents.text_of(sys.stdin.buffer, "standard input") + "\n" if source == "-" else Path(source)
    )
    text, weights = as_toml(imported.orderer, imported.orderer.name)
    if path := _file(asked):
        _save(request, imported.orderer, path)
    elif weights:
        raise InputError(f"{imported.orderer.name}: has weights, which need files of their own; give --out")
    else:
        sys.stdout.write(text)
    _tell(str(imported))


def serve(request: Request, asked: extras.Serving) -> None:
    for stream in (sys.stdin, sys.stdout):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    if request.keys.get("orderer") == "bench" and not asked.bench:
        request.result(orderer=None).serve(["bench"])
    else:
        request.result().serve(["bench"] if asked.bench else None)
