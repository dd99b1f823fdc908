import sys
from argparse import Namespace
from pathlib import Path

from workbench.cli import options
from workbench.documents import MAX_BYTES
from workbench.errors import InputError
from workbench.files import write_whole
from workbench.rows import printable


def add_parser(commands: options.Commands) -> None:
    parser = commands.add_parser("export", help="write an orderer for another engine, as working code or as constants")
    parser.add_argument("orderer", metavar="ORDERER", help=options.ORDERER)
    parser.add_argument("--to", metavar="LANGUAGE", required=True, help="c, cpp, rust, python, json or replay")
    parser.add_argument("--code", action="store_true", help="write working code in c, cpp or rust, not just constants")
    what = "build that code into a C++ search, and compare it with the kernel (default: 100 positions at depth 5)"
    parser.add_argument("--check", action="store_true", help=what)
    options.add_positions(parser)
    parser.add_argument("--depth", metavar="N", type=int, default=5, help="of the check (default: 5)")
    parser.add_argument("--out", metavar="FILE", help="write here, and not to standard output")
    parser.add_argument(
        "--prefix", metavar="WORD", default="", help="begin every name with this; in C++ code, the namespace"
    )
    what = "the held-out figure to state (default: that of the study beside ORDERER)"
    parser.add_argument("--held-out", metavar="TEXT", help=what)
    options.add_changes(parser)
    options.add_plugin(parser)
    parser.set_defaults(run=run_export)

    parser = commands.add_parser("import", help="make an orderer of a capture table in C, C++, Rust or Python")
    parser.add_argument("source", metavar="FILE", nargs="?", default="-", help="the source (default: standard input)")
    parser.add_argument("--rows", metavar="WHAT", help="victims or attackers")
    what = "their order, with a dot for padding, such as .PNBRQK; or ROWS,COLUMNS"
    parser.add_argument("--pieces", metavar="ORDER", help=what)
    parser.add_argument("--table", metavar="NAME", help="which of several tables to read")
    what = "put the table in this orderer (default: one with only the hash move)"
    parser.add_argument("--into", metavar="ORDERER", help=what)
    parser.add_argument("--out", metavar="FILE", help="write the orderer file here, and not to standard output")
    options.add_plugin(parser)
    parser.set_defaults(run=run_import)

    parser = commands.add_parser("probe", help="write the file with which your engine reports its cutoffs")
    parser.add_argument("--to", metavar="LANGUAGE", required=True, help="c, cpp or rust")
    parser.add_argument("--out", metavar="FILE", help="write here, and not to standard output")
    parser.set_defaults(run=run_probe)


def _target(arguments: Namespace, source: str) -> Path | None:
    out = None if arguments.out in (None, "-") else Path(arguments.out)
    if out and out.resolve() == Path(source).resolve():
        raise InputError(f"{out}: is the input, and would be overwritten; choose another --out")
    return out


def run_export(arguments: Namespace) -> None:
    from workbench.api.export import export

    out, orderer = _target(arguments, arguments.orderer), options.changed(arguments.orderer, arguments)
    if not arguments.check and (arguments.positions or arguments.limit is not None or arguments.skip_invalid):
        raise InputError("--positions, --limit and --skip-invalid are for --check")
    given = {name: getattr(arguments, name) for name in ("held_out", "prefix", "code", "check", "depth")}
    given |= {key: value for key, value in options.positions(arguments).items() if value is not None}
    exported = export(orderer, arguments.to, **given)
    if out:
        exported.save(out)
    elif arguments.code or not arguments.check:
        sys.stdout.write(exported.text)
    if arguments.check:
        print(printable(exported.verdict), file=sys.stderr if arguments.code and not out else sys.stdout)


def run_probe(arguments: Namespace) -> None:
    from workbench.api.probe import probe

    text = probe(arguments.to)
    sys.stdout.write(text) if arguments.out in (None, "-") else write_whole(Path(arguments.out), text)


def _pasted() -> str:
    data = sys.stdin.buffer.read(MAX_BYTES + 1)
    if len(data) > MAX_BYTES:
        raise InputError(f"standard input: larger than the limit of {MAX_BYTES // 2**20} MB")
    return "\n".join([*data.decode("utf-8-sig", "replace").splitlines(), ""]) or "\n"


def run_import(arguments: Namespace) -> None:
    from workbench.api.import_table import import_table
    from workbench.orderers.writing import as_toml

    out = _target(arguments, arguments.source)
    source = _pasted() if arguments.source == "-" else Path(arguments.source)
    imported = import_table(source, **{name: getattr(arguments, name) for name in ("rows", "pieces", "table", "into")})
    text, weights = as_toml(imported.orderer, imported.orderer.name)
    if weights and not out:
        raise InputError(f"{imported.orderer.name}: has weights, which need files of their own; give --out")
    imported.orderer.save(out) if out else sys.stdout.write(text)
    print(printable(str(imported)), file=sys.stderr)
