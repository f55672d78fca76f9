import json

import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st

import symcirc as sc
from symcirc.cli import main
from symcirc.formats import tables


@pytest.fixture
def saved(tmp_path):
    def save(content):
        path = tmp_path / "table.csv"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return save


@pytest.mark.parametrize(
    "content",
    [
        "1\n-2\n0.5\n4\n",
        "\ufeffMy function\r\n\r\n1\r\n−2\r\n1/2\r\n+4\r\n\r\n",
        "1 -2 .5 4e0",
        "# values\n1, -2, 0.5, 4,\n",
        "0,0,1\n1,0,-2\n0,1,0.5\n1,1,4\n",
        "Table 1;;\n;;\na;b;f\n1;1;4\n0;0;1\n0;1;0,5\n1;0;-2\n",
        "x2\tx1\tf\n0\t0\t1\n0\t1\t-2\n1\t0\t0.5\n1\t1\t4\n",
        '"x0","x1","f"\n"0","0","1"\n"1","0","-2"\n"0","1","0.5"\n"1","1","4"\n',
        "x0 x1 | f\n------+---\n0 0 | 1\n1 0 | -2\n0 1 | 0.5\n1 1 | 4\n",
        "g,x0,x1\n1,0,0\n-2,1,0\n0.5,0,1\n4,1,1\n",
        "00 1\n10 -2\n01 0.5\n11 4\n",
        "index,value\n3,4\n0,1\n1,-2\n2,0.5\n",
        ",x0,x1,f\n0,0,0,1\n1,1,0,-2\n2,0,1,0.5\n3,1,1,4\n",
        "# x1,x0,f\n0,0,1\n0,1,-2\n1,0,0.5\n1,1,4\n",
        "x[1],x[0],f\nbit,bit,volts\n0,0,1\n0,1,-2\n1,0,0.5\n1,1,4\n",
        "x₂ x₁ f\n0 0 1\n0 1 -2\n1 0 0.5\n1 1 4\n",
        "x0 x1 the value\n0 0 1\n1 0 -2\n0 1 0.5\n1 1 4\n",
    ],
)
def test_truth_tables(saved, content):
    assert sc.BooleanFunction.read(saved(content)).table == [1, -2, "1/2", 4]


@pytest.mark.parametrize(
    ("content", "table"), [("0100", [0, 1, 0, 0]), ("0x2", [0, 1, 0, 0]), ("+-++", [1, -1, 1, 1])]
)
def test_one_word(saved, content, table):
    assert sc.BooleanFunction.read(saved(content)).table == table


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "no rows"),
        ("1\n2\n3\n", "3 values"),
        ("1\n2\nthree\n4\n", "line 3: 'three' is not a number"),
        ("1\n1e999999999\n", "line 2"),
        ("1\n2\n#N/A\n", "line 3"),
        ("1\n1/0\n", "line 2"),
        ("0,0,1\n1,0,2\n0,1,3\n1,1\n", "line 4 has 2 entries"),
        ("0,0,1\n1,0,2\n0,1,3\n", r"point \(1, 1\)"),
        ("0,0,1\n1,0,2\n0,0,3\n1,1,4\n", "line 3 repeats the point of line 1"),
        ("1,1,1\n-1,1,2\n1,-1,3\n-1,-1,4\n", "line 2 has -1 as an input"),
        ("0,5\n1,5\n2,5\n3,5\n", "decimal points"),
        ("x0,f\n0,\n1,\n", "column 'f' with no entries"),
        ("0 0 1\n1 0 -\n0 1 0\n1 1 1\n", "line 2: '-' may be a gap"),
        ("0110 1001\n", "in one piece"),
        ("1110\n1001\n", "in one piece"),
        ("01 10\n", "in one piece"),
        ("++--\n+-+-\n", "line 1"),
        ("NaN\n1\n2\n", "line 1: 'NaN'"),
        ("x1 x0 the value\n0 0 1\n0 1 2\n1 0 3\n1 1 4\n", "line 1 .* order x1 x0"),
        ("0;1,250\n1;2\n", "thousands"),
        ("1\n-1\n".encode("utf-16"), "UTF-8"),
    ],
)
def test_bad_tables(saved, content, message):
    with pytest.raises(sc.InputError, match=f"table.csv.*{message}"):
        sc.BooleanFunction.read(saved(content))


@pytest.mark.parametrize(
    "content",
    ["++\n+-", "\ufeffOrder 2\r\n+ +\r\n\r\n+ −\r\n", "1;1\n1;-1\n", "a\tb\n1\t1\n1.0\t-1\n"],
)
def test_matrices(saved, content):
    assert sc.lindsey(saved(content)).matrix == sc.HadamardMatrix.sylvester(2)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("++\n+", "line"),
        ("1 1\n1 0", "line 2 holds 0"),
        ("++\n++", "not Hadamard"),
        ("++\n+x", "line 2"),
    ],
)
def test_bad_matrices(saved, content, message):
    with pytest.raises(sc.InputError, match=f"table.csv.*{message}"):
        sc.HadamardMatrix.read(saved(content))


@given(st.text('01-+,;. \t\n"|/ex#', max_size=30))
def test_any_text_is_read_or_refused(content):
    for read in (tables.truth_table, tables.sign_rows, tables.matrix):
        try:
            read(content)
        except sc.InputError as error:
            assert "\n" not in str(error)


def test_command(saved, tmp_path):
    def run(*words):
        return CliRunner().invoke(main, ["boolean", *map(str, words)])

    path = saved("0 0 0 0 0 1 0 1 0 0 1 1 0 1 1 0")
    data = json.loads(run(path, "--signs", "--json", "-o", tmp_path / "c.json").stdout)
    assert json.loads(run(path, "--signs", "--json", "--jobs", 2).stdout) == data
    assert (data["bent"], data["variation"]["upper"], data["norms"]["spectral"]) == (
        True,
        "11/5",
        "16",
    )
    assert {w.lstrip("-") for w in data["walsh"]} == {"4"}
    assert sc.check(tmp_path / "c.json").verdict == "proved"
    assert "nonlinearity" not in run(path, "--units", 3).stdout
    assert "x0 x5" in run(saved("1 -1 " * 16 + "-1 1 " * 16), "--no-variation").stdout
    missing = run(tmp_path / "none.csv")
    assert (missing.exit_code, missing.stderr.count("\n")) == (2, 1)
