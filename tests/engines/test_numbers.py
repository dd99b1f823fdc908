"""A patch changes the named numbers and nothing else, in each language, as `git apply` makes it."""
# ruff: noqa: E501

import random
import shlex
import shutil
import subprocess

import pytest

import workbench
from tests.support import CASES, need
from workbench import InputError
from workbench.engines.numbers import suggesting
from workbench.engines.numbers.anchors import Anchor
from workbench.engines.numbers.finding import SourceFile
from workbench.engines.numbers.patches import patch_of, rewritten

# Each @ is a number. The first is `bonus`, the next four are `table`, and the last stands on the last line.
TEMPLATES = {
    "a.c": '// bonus = 7;\n#define bonus @ /* 8 */\nconst char *s = "table = {1}";\nint table[2][2] = {\n\t{@, @}, // 9 \xe9\n\t{@, @}};\n'
    "int f(int *k) { return k[0] + @; }",
    "a.cpp": 'auto r = R"(bonus = 1)";\nconstexpr long bonus = @L;\nconstexpr std::array<int, 4> table{{@, @,\n @, @}};\nint g = @;',
    "a.rs": "/* bonus = 2 */\nfn f<'a>(x: &'a u8) {}\npub const bonus: i32 = @;\nconst table: [[i32; 2]; 2] = [[@i32, @],\n [@, @]];\n"
    "fn g() -> i32 { @ }",
    "a.go": "package a\nvar s = `bonus = 3`\nconst bonus int16 = @\nvar table [2][2]int16 = [2][2]int16{\n\t{@, @},\n\t{@, @}, // 4\n}\n"
    "func f() int { return @ }",
    "A.java": "class A {\n  static final long bonus = @L; // table = 5\n  int[][] table = new int[][] {{@, @}, {@, @}};\n"
    "  int f() { return @; } }",
    "A.cs": 'class A {\n  const int bonus = @;\n  string s = "bonus = 6";\n  static readonly int[] table =\n  [ @, /* 1 */ @, @, @ ];\n'
    "  int F() => @; }",
    "a.js": "const s = 'bonus = 1', t = /bonus = 2/;\nlet bonus = @;\nconst table = new Int16Array([@, @, @, @]);\nconst f = () => @;",
    "a.py": '"""bonus = 1"""\nbonus: int = @  # 2\ntable = np.array([\n    (@, @),\n    (@, @),\n])\ndef f(k): return k[1] * @',
}


def filled(template, values, ending):
    first, *rest = template.replace("\n", ending).split("@")
    return first + "".join(f"{value}{text}" for value, text in zip(values, rest, strict=True))


@pytest.mark.parametrize("name", TEMPLATES)
def test_a_patch_changes_nothing_but_the_named_numbers(name, tmp_path):
    chance = random.Random(name)
    for _ in range(8):
        ending = chance.choice(["\n", "\r\n"])
        template = chance.choice(["", "\xef\xbb\xbf"]) + TEMPLATES[name]
        old = [chance.randint(-9999, 9999) for _ in range(6)]
        new = [chance.choice([value, chance.randint(-99, 99)]) for value in old[:-1]] + [old[-1] + 1]
        text = filled(template, old, ending)
        file = SourceFile(name, text)
        numbers = [
            *file.named("bonus").values(),
            *file.named("table").values(),
            file.at_line(text.count("\n") + 1, None),
        ]
        assert [number.value for number in numbers] == old
        changed = rewritten(text, [(number.spots[0], value) for number, value in zip(numbers, new, strict=True)])
        (tmp_path / name).write_bytes(text.encode("latin-1"))
        patch = patch_of(name, text, changed).encode("latin-1")
        subprocess.run([need("git"), "apply", "--whitespace=nowarn"], input=patch, cwd=tmp_path, check=True)
        assert (tmp_path / name).read_bytes() == filled(template, new, ending).encode("latin-1")


def test_two_colours_move_together_and_padding_stays():
    rows = [[0] * 13] + [
        [0] + [100 * (victim % 6 + 1) - attacker % 6 for victim in range(12)] for attacker in range(12)
    ]
    cells = SourceFile("a.c", f"int t[13][13] = {{{', '.join(str(cell) for row in rows for cell in row)}}};").named("t")
    assert len(cells) == 36 and {len(number.spots) for number in cells.values()} == {4}
    assert cells["[1][2]"].value == 200


def test_a_comment_or_a_small_type_gives_the_range():
    file = SourceFile(
        "a.rs", "const A: i16 = 30_000;\nconst B: [i32; 2] = [1, 2]; // tune -5..9\nreturn 0x10; // tune 1..99\n"
    )
    assert list(file.marked()) == ["B", "3"]
    found = [file.named("A")[""], file.named("B")["[1]"], file.at_line(3, None)]
    assert [(number.low, number.high) for number in found] == [(0, 32_767), (-5, 9), (1, 99)]


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("bonsu", "did you mean 'bonus'"),
        ("twice", "more than once, on the lines 2, 3"),
        ("sum", "not a number or an array"),
    ],
)
def test_a_wrong_name_says_why(name, message):
    with pytest.raises(InputError, match=message):
        SourceFile("a.c", "int bonus = 1;\nint twice = 2;\nint twice = 3;\nint sum = bonus + 1;").named(name)


@pytest.mark.parametrize(
    ("name", "code", "limits"),
    [
        ("a.c", "static const uint8_t k = 180;", (0, 255)),
        ("a.c", "typedef int16_t Score;\nconst Score k = 180;", (-32_768, 32_767)),
        (
            "a.c",
            "struct M { short k; };\nvoid f(struct M *m, char c) {\n  if (c == 'x') m[0].k = 180; }",
            (-32_768, 32_767),
        ),
        ("a.c", "int f(char c) { return 180; }", (-(2**31), 2**31 - 1)),
        ("a.c", "#define k 180ULL", (-(2**62), 2**62 - 1)),
        ("a.cpp", "using Key = unsigned short;\nconstexpr Key k = 180;", (0, 65_535)),
        ("a.rs", "const k: u8 = 180;", (0, 255)),
        ("a.rs", "fn f() { g(180u8) }", (0, 255)),
        ("a.go", "const k uint16 = 180", (0, 65_535)),
        ("A.java", "static final byte k = 18;", (-128, 127)),
        ("A.cs", "const byte k = 18;", (0, 255)),
        ("a.c", "const int k = 3 * 180;", (-(2**31), 2**31 - 1)),
    ],
)
def test_a_numbers_type_limits_it(name, code, limits):
    file = SourceFile(name, code)
    number = file.at_line(code.count("\n") + 1, None)
    assert number.limits == limits and limits[0] <= number.low < number.high <= limits[1]


@pytest.mark.parametrize(
    ("name", "code"),
    [
        ("a.js", "const t = new Uint8Array([10, 250]);"),
        ("a.c", "uint8_t t[2] =\n{10, 250};"),
        ("a.rs", "const t: [u8; 2] = [10, 250];"),
    ],
)
def test_an_arrays_type_limits_its_cells(name, code):
    assert [(cell.low, cell.high) for cell in SourceFile(name, code).named("t").values()] == [(1, 251), (9, 255)]


@pytest.mark.parametrize(
    ("before", "value", "after"),
    [
        ("const int k = (1 << 20);", 2**20, "const int k = (77);"),
        ("#define k 8 * 1024", 8192, "#define k 77"),
        ("const int k = 3 * (1 << 4);", 48, "const int k = 77;"),
        ("const long k = 1L << 40;", 2**40, "const long k = 77L;"),
        ("const int k = -(1 << 20);", -(2**20), "const int k = 77;"),
        ("const int k = -(5);", -5, "const int k = 77;"),
        ("const int k = (-5);", -5, "const int k = (77);"),
    ],
)
def test_a_shift_or_a_product_is_one_number(before, value, after):
    number = SourceFile("a.c", before).named("k")[""]
    assert number.value == value and rewritten(before, [(number.spots[0], 77)]) == after


@pytest.mark.parametrize("line", ["return x + 1 << 20;", "return x / 100 * 8;", "return 1 << 20 | 3;"])
def test_a_part_of_a_larger_expression_is_not_taken_for_one_number(line):
    with pytest.raises(InputError, match="several numbers"):
        SourceFile("a.c", line).at_line(1, None)


def test_a_shift_is_found_by_its_line_before_and_after_its_patch_and_its_count_cannot_overflow():
    text = "int f(void) {\n    return (3 << 20);\n}"
    file = SourceFile("a.c", text)
    number = file.at_line(2, None)
    anchor = Anchor.of(file, number, number.spots)
    assert anchor.find(SourceFile("a.c", f"\n{text}"), None).value == 3 << 20
    assert anchor.find(SourceFile("a.c", rewritten(text, [(number.spots[0], 5)])), 5).value == 5
    assert (file.at_line(2, 2).high, file.at_line(2, 1).limits) == (29, (0, 2047))


@pytest.mark.parametrize(
    ("cells", "names"),
    [
        ("1, 2, 3, 4, 5, 6, 1, 2, 3, 4, 5, 6", ["[0+6]", "[5+11]"]),
        ("0, 1, 2, 3, 4, 5, 0, 0, 0, 1, 2, 3, 4, 5, 0, 0", ["[1+9]", "[5+13]"]),
        ("1, 1, 2, 2, 3, 3, 4, 4, 5, 5, 6, 6, 0", ["[0+1]", "[10+11]"]),
        ("1, 2, 3, 4, 5, 6, 1, 2, 3, 4, 5, 7", ["[0]", "[11]"]),
    ],
)
def test_a_list_of_both_colours_has_a_number_for_each_piece(cells, names):
    file = SourceFile("a.c", f"int t[] = {{{cells}}};")
    first, *_, last = file.named("t")
    assert [first, last] == names
    assert len(file.named("t", "[1]")["[1]"].spots) == 1  # as in the winners of earlier releases


@pytest.mark.parametrize(
    ("name", "code"),
    [
        ("a.cpp", "TUNE(int, k, 90, 40, 120);\nint f() { return max(k, 5); }"),
        ("a.c", "param(k, 90, 40, 120, 5)"),
        ("a.rs", "tunable! {\n    k = 90, 40, 120, 5;\n}"),
    ],
)
def test_a_macro_declares_a_range(name, code):
    number = SourceFile(name, code).named("k")[""]
    assert (number.value, number.low, number.high) == (90, 40, 120)


def test_for_a_table_that_a_loop_fills_its_sources_are_named():
    files = [
        SourceFile("data.c", "const int Worth[3] = {100, 200, 300};"),
        SourceFile("init.c", "void init(void) {\n  Scores[v][a] = Worth[v] + 6 - Worth[a] / 100;\n}"),
    ]
    assert suggesting.how_it_is_filled("Scores", files).endswith("from: data.c:Worth, init.c:2:1 and init.c:2:2")


def small_engine(folder, header):
    need("cc")
    shutil.copy(CASES / "sources/engine.c", folder)
    shutil.copy(CASES / "sources" / header, folder / "order.h")
    return f"src:{folder}"


SMALL_STUDY = {"positions": "train", "limit": 24, "depth": 2, "transfer": [], "report": False, "progress": False}


@pytest.mark.filterwarnings("ignore::workbench.InputWarning")
@pytest.mark.parametrize(
    ("header", "name", "numbers"),
    [
        ("byte-score.h", "order.h:KILLER", [(180, 0, 255)]),
        ("near-int-max.h", "order.h:RANK_KILLER", [(2_130_000_000, 0, 2_147_418_111)]),
        ("shifted.h", "order.h:KILLER_BAND", [(1_048_576, 0, 2_097_152)]),
        ("macro-param.h", "order.h:killerBonus", [(9000, 4000, 12_000)]),
        ("marked.h", None, [(9000, 1000, 14_000)]),
        (
            "victim-list.h",
            "order.h:Prey",
            [(110, 1, 661), (220, 1, 661), (330, 55, 661), (440, 109, 715), (550, 109, 825), (660, 109, 935)],
        ),
    ],
)
def test_numbers_as_authors_write_them(header, name, numbers, tmp_path_factory):
    start = small_engine(tmp_path_factory.mktemp("engine"), header)
    keys = {"sampler": "random", "trials": 2, "out": tmp_path_factory.mktemp("study"), **SMALL_STUDY}
    findings = workbench.tune(start=start, parameters=name, **keys).findings
    assert [(change.start, change.low, change.high) for change in findings.parameters] == numbers
    assert findings.trials.failed == 0


def test_a_marked_file_that_is_not_text_is_refused_and_not_passed_over(tmp_path):
    start = small_engine(tmp_path, "marked.h")
    (tmp_path / "more.h").write_bytes(b"int bonus = 5; // tune 0..9\n\0")
    with pytest.raises(InputError, match=r"more\.h: is not text"):
        workbench.tune(start=start, out=tmp_path / "study")


@pytest.mark.parametrize("keys", [{"parameters": {"order.h:KILLER": [0, 360]}}, {"set": {"order.h:KILLER": 256}}])
def test_a_value_outside_its_type_is_refused(keys, tmp_path):
    with pytest.raises(InputError, match="from 0 to 255"):
        workbench.tune(start=small_engine(tmp_path, "byte-score.h"), **keys)


@pytest.mark.filterwarnings("ignore:the training set")
@pytest.mark.parametrize(
    "keys", [{"searches": 150}, {"sampler": "coordinate", "trials": 3}], ids=["climb", "coordinate"]
)
def test_values_that_do_not_build_cost_only_their_trials(keys, tmp_path_factory):
    folder = tmp_path_factory.mktemp("engine")
    start = small_engine(folder, "near-int-max.h")
    with (folder / "order.h").open("a") as header:
        header.write('_Static_assert(RANK_KILLER < RANK_CAPTURE, "killers come after captures");\n')
    with pytest.warns(workbench.InputWarning, match="trials? failed, such as: .* the build failed"):
        frame = workbench.tune(
            start=start, parameters="order.h:RANK_KILLER", out=tmp_path_factory.mktemp("study"), **keys, **SMALL_STUDY
        ).frame
    assert (frame.state == "failed").equals(frame["order.h:RANK_KILLER"] >= 2_140_000_000)


def test_without_parameters_the_likely_scores_are_listed_with_a_command(cli, tmp_path):
    status, _, error = cli("tune", "--from", small_engine(tmp_path, "victim-list.h"), "--out", tmp_path / "study")
    command = shlex.split(error.splitlines()[-1])
    assert status == 2 and command[:4] == ["workbench", "tune", "--from", f"src:{tmp_path}"]
    assert command[4:] == ["--parameters", "order.h:3:1", "order.h:4:2", "order.h:5:2", "order.h:Prey"]
