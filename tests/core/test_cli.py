import json

import pytest
from click.testing import CliRunner

import symcirc as sc
from symcirc.cli import main


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(*words):
    return CliRunner().invoke(main, words, catch_exceptions=False)


@pytest.mark.parametrize(
    ("claim", "on", "code"),
    [
        ("sin(x) <= x", "x=0:1", 0),
        ("-x < 0", "x=(0,1]", 0),
        ("sin(x) <= x", "x=-1:1", 1),
        ("ln(x) <= 0", "-1:1", 3),
        ("n^2 <= 2^n", "n=4..inf", 0),
    ],
)
def test_prove_and_check_agree(claim, on, code):
    assert run("prove", claim, "--on", on, "-o", "c.json").exit_code == code
    checked = run("check", "c.json", "--json")
    assert checked.exit_code == code
    assert (
        json.loads(checked.stdout)["verdict"] == {0: "proved", 1: "refuted", 3: "undecided"}[code]
    )


def test_supnorm_reads_a_stored_circuit():
    sc.parse("x^2").save("square.json")
    result = run("supnorm", "square.json", "x", "--on", "x=0:1/4", "--on", "x=3/4:1", "--json")
    assert result.exit_code == 0 and json.loads(result.stdout)["upper"] == "3/16"
    assert run("supnorm", "tan(x)", "--on", "x=0:2").exit_code == 3


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (("prove", "sin(x <= x", "--on", "x=0:1"), "column"),
        (("prove", "x <= 1", "--on", "x=1:0"), "reversed"),
        (("prove", "x <= 1", "--on", "x=0"), "LO:HI"),
        (("prove", "x <= y", "--on", "x=0:1"), "no values for y"),
        (("prove", "x <= 1"), "domain"),
        (("prove", "1 <= 2", "-o", "missing/c.json"), "cannot write"),
        (("supnorm", "absent.onnx", "--on", "x=0:1"), "cannot read"),
        (("supnorm", "x", "--on", "x=0:1", "--bits", "0"), "bits"),
    ],
)
def test_bad_input_gets_one_line(words, cause):
    result = run(*words)
    assert result.exit_code == 2 and cause in result.stderr and result.stderr.count("\n") == 1


def test_check_reports_every_file(tmp_path):
    run("prove", "1 <= 2", "-o", "good.json")
    (tmp_path / "cut.json").write_bytes((tmp_path / "good.json").read_bytes()[:-9])
    result = run("check", "cut.json", "good.json", "--jobs", "2")
    assert result.exit_code == 4
    assert "cut-off" in result.stdout and "good.json: proved" in result.stdout
    assert run("check", "absent.json").exit_code == 2
