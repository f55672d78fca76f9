"""``pytest proofs/``, as a user runs it."""

import subprocess
import sys

import symcirc as sc

PAPER = """
from symcirc.paper import Paper

paper = Paper("A paper", items=["Lemma 1", "Lemma 2"])
"""
LEMMAS = """
import symcirc as sc
from symcirc.paper import instances
from work import paper

@paper.lemma("2", title="Second")
def second():
    yield "size", sc.size("sin(x)") <= BOUND

@paper.lemma("1", title="First")
@instances(n=[1], thorough={"n": [3]})
def first(n):
    yield "bits", sc.log_size(n) <= 2
"""
ARGUMENT = """
import symcirc as sc
from work import paper

@paper.argument("Lemma 1")
def general():
    yield "always", sc.prove("exp(x) > 0", domain=(0, 1))
"""


def project(pytester, bound):
    pytester.makepyfile(
        **{
            "work/__init__": PAPER,
            "work/argument": ARGUMENT,
            "work/lemmas": LEMMAS.replace("BOUND", bound),
            "work/notes/script": "raise SystemExit('this file defines no statements')",
        }
    )
    return pytester.path / "build" / "certificates" / "work"


def test_the_table_and_the_certificates_under_xdist(pytester):
    folder = project(pytester, "3")
    result = pytester.runpytest_subprocess("work", "-n", "2", "--thorough")
    result.assert_outcomes(passed=3)
    result.stdout.fnmatch_lines(
        [
            "Lemma 1: First   proved   all*bits: 1.5849... <= 2",
            "Lemma 2: Second  proved   instances  size: 2 <= 3",
            "statements: 1 proved for all values; 1 proved on instances",
        ]
    )
    assert sc.check(folder / "lemma_1-first.json").scope == "all"


def test_selecting_and_failing(pytester):
    folder = project(pytester, "1")
    folder.mkdir(parents=True)
    (folder / "lemma_2-second.json").write_text("from an earlier run")
    result = pytester.runpytest_subprocess("work/lemmas.py", "-k", "lemma_2")
    result.assert_outcomes(failed=1, deselected=1)
    result.stdout.fnmatch_lines(["*left side:      2", "*right side:     1", "*FAILED (refuted)*"])
    assert list(folder.iterdir()) == []


def test_an_item_with_no_statement_fails(pytester):
    pytester.makepyfile(lonely=PAPER)
    result = pytester.runpytest_subprocess()
    result.assert_outcomes(failed=1)
    result.stdout.fnmatch_lines(["Lemma 1 has no statement"])


def test_the_plugin_loads_no_arithmetic():
    code = "import sys, symcirc.pytest_plugin; sys.exit('flint' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)
