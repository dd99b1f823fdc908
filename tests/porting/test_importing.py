import io
import random
import sys

import numpy as np
import pytest

import workbench
from workbench import InputError

# ViperMate's table, with knight and bishop made to differ. Rows are victims P N B R Q, columns attackers P N B R Q K.
TABLE = np.array(
    [
        [900, 700, 690, 500, 200, 80],
        [1100, 900, 890, 700, 400, 280],
        [1110, 910, 905, 710, 410, 290],
        [1300, 1100, 1090, 900, 600, 480],
        [1600, 1400, 1390, 1200, 900, 780],
    ]
)
NAMES = dict(zip("PNBRQK.", ["pawn", "knight", "bishop", "rook", "queen", "king", "none"], strict=True))


def laid_out(victims, attackers, king=0):
    def cell(victim, attacker):
        if "." in (victim, attacker):
            return 0
        return king if victim == "K" else int(TABLE["PNBRQ".index(victim), "PNBRQK".index(attacker)])

    return np.array([[cell(victim, attacker) for attacker in attackers] for victim in victims])


def rows(table, marks="{}", spell=str, comments=None):
    lines = [marks[:1] + ", ".join(map(spell, row)) + marks[1:] + "," for row in table.tolist()]
    return "\n" + "".join(f"    {line} {comments[at] if comments else ''}\n" for at, line in enumerate(lines))


def with_ticks(cell):
    return f"{cell:,}".replace(",", "'")


BACKWARDS = laid_out("KQRBNP.", "KQRBNP.")
SQUARE = laid_out("PNBRQK", "PNBRQK", king=2000)
PADDED = laid_out(".PNBRQK", ".PNBRQK")
SOURCES = {
    "rust, padded": f"pub const MVV_LVA: [[i32; 7]; 7] = [{rows(PADDED, '[]')}];",
    "rust, backwards": f"const T: [[u16; N + 1]; N + 1] =\n[{rows(BACKWARDS, '[]', '{:_}u16'.format)}];",
    "rust, repeated zeros": f"static T: &[[i32; 7]; 7] = &[[0; 7],{rows(PADDED[1:6], '[]')}[0; 7]];",
    "c, transposed": f"/* 1, 2, {{ */ static const int t[7][7] = {{{rows(PADDED.T)}}}; // 3",
    "c, short rows": f"int t[7][7] = {{ {{0}},{rows(PADDED[1:6])} }};",
    "c, flat": f"#define W 6\nint t[5][W] = {{{rows(TABLE, '')}}};",
    "c, sums": f"#define BASE 1000\nint t[5][6] = {{{rows(TABLE, spell=lambda cell: f'BASE + {cell - 1000}')}}};",
    "c, by colour": f"// mvv_lva[attacker][victim]\nint mvv_lva[12][12] = {{{rows(np.tile(SQUARE.T, (2, 2)), '')}}};",
    "c, among others": f"int pst[64] = {{{'1, ' * 64}}};\nint MvvLva[5][6] = {{{rows(TABLE, spell=hex)}}};",
    "c++": f"constexpr std::array<std::array<int, 6>, 5> kTable{{{{{rows(TABLE, spell=with_ticks)}}}}};",
    "c++, an enum and a use": "enum Type { KING, PAWN, BISHOP, KNIGHT, ROOK, QUEEN };\n"
    f"int t[6][6] = {{{rows(laid_out('KPBNRQ', 'KPBNRQ', 5))}}};\nint f() {{ return t[victim(m)][attacker(m)]; }}",
    "labelled rows": "const T: [[u8; 7]; 7] = ["
    + rows(
        laid_out("QRNBPK.", "KQRNBP.", 1),
        "[]",
        comments=[f"// victim {NAMES[it]}, attacker K, Q, R, N, B, P, None" for it in "QRNBPK."],
    )
    + "];",
    "python": "# Rows are attackers. Order: P B N R Q K\n"
    f"TABLE = np.array([{rows(laid_out('PBNRQK', 'PBNRQK', 7).T, '[]')}], dtype=np.int32)",
    "python, tuples": f"class Order:\n    table: tuple = ({rows(TABLE, '()')})\n",
    "bare brackets": str(TABLE.tolist()),
    "bare rows": rows(TABLE),
    "bare numbers": "\n".join(" ".join(map(str, row)) for row in TABLE.T),
}


def table_of(source, **flags):
    return workbench.import_table(source, **flags).orderer.terms["mvv_lva"].values["table"]


@pytest.mark.parametrize("name", SOURCES)
def test_a_table_is_read_as_people_write_it(name):
    assert table_of(SOURCES[name]) == TABLE.tolist()


def test_an_order_taken_from_the_values_is_said():
    notes = workbench.import_table(SOURCES["rust, padded"]).notes
    assert "victims are .PNBRQ. and attackers .PNBRQK (from the values" in notes[2]


@pytest.mark.parametrize(
    ("source", "asks", "flags"),
    [
        (f"t = [{rows(SQUARE, '[]')}]", "--rows", {"rows": "victims"}),
        (f"t = [{rows(SQUARE.T, '[]')}]", "--rows", {"rows": "attackers"}),
        (f"# rows are attackers\nt = [{rows(TABLE, '[]')}]", "disagree", {"rows": "victims"}),
        (f"t = [{rows(laid_out('KPNBRQ', 'KPNBRQ'), '[]')}]", "--pieces", {"pieces": "kpnbrq"}),
        (f"t = [{rows(laid_out('RQPNB', '.KPNBRQ').T, '[]')}]", "--pieces", {"pieces": ".KPNBRQ,RQPNB"}),
        (f"# P N B R Q K\nt = [{rows(laid_out('.PNBRQ', 'PNBRQK'), '[]')}]", "--pieces", {"pieces": ".PNBRQ,PNBRQK"}),
        (f"t = [{rows(laid_out('.PNBRQ', 'PNBRQK'), '[]')}]", "--pieces", {"pieces": ".PNBRQ,PNBRQK"}),
        (f"a = [{rows(SQUARE, '[]')}]\nb = [{rows(TABLE, '[]')}]", "--table", {"table": "b"}),
    ],
)
def test_what_cannot_be_told_is_asked_for(source, asks, flags):
    with pytest.raises(InputError, match=asks):
        workbench.import_table(source)
    assert table_of(source, **flags) == TABLE.tolist()


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("700, 690", "690", "source:2: row 1 has 5 numbers"),
        ("700, 690", "700 690", "comma"),
        ("690", "PAWN_VALUE", "cannot work out 'PAWN_VALUE'"),
        ("690", "exit(1)", "cannot work out"),
        ("690", "0700", "octal"),
        ("690", "6.5", "whole number"),
        ("690", "9" * 12, "out of range"),
        ("690", "[[[[[0] * 64] * 64] * 64] * 64] * 64", "more than"),
    ],
)
def test_a_damaged_table_is_refused(old, new, message):
    with pytest.raises(InputError, match=message):
        workbench.import_table(f"\nint t[5][6] = {{{rows(TABLE)}}};".replace(old, new))


def test_mangled_sources_never_give_a_traceback():
    chance = random.Random(0)
    refused = 0
    for source in [*SOURCES.values()] * 30:
        at = chance.randrange(len(source))
        try:
            workbench.import_table(
                source[:at] + chance.choice("[]{}(),;=\n\0'\"#-x ") + source[at + chance.randrange(9) :]
            )
        except InputError:
            refused += 1
    assert refused > 100


def test_vipermates_own_table_orders_as_its_preset(cli, monkeypatch, tmp_path):
    own = np.pad(workbench.orderer("vipermate").terms["mvv_lva"].values["table"], ((1, 1), (1, 0)))
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(f"const T = [{rows(own, '[]')}];".encode())))
    status, out, errors = cli("import")
    (tmp_path / "mine.toml").write_text(out)
    assert (status, "rows are victims" in errors) == (0, True)
    assert workbench.compare("vipermate", tmp_path / "mine.toml", depth=3, limit=5).frame.ratio[0] == 1


def test_a_table_goes_into_another_orderer():
    imported = workbench.import_table(SOURCES["c, flat"], into="classical").orderer
    assert imported.parameters == workbench.orderer("classical", set={"mvv_lva.table": TABLE}).parameters
    with pytest.raises(InputError, match="no mvv_lva term"):
        workbench.import_table(SOURCES["c, flat"], into="none")
