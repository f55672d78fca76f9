import json
import os
import pickle
import re
import subprocess
import sys

import pytest

import symcirc as sc
from symcirc.kernel.facts import Fact, rule
from tests.support import replayed


@pytest.fixture(scope="module")
def data():
    return sc.prove("sin(x) <= x", (0, 1)).certificate.json


def test_a_file_stores_neither_verdict_nor_scope(data, tmp_path):
    sc.check(data).save(tmp_path / "bound.json")
    checked = sc.check(tmp_path / "bound.json")
    assert (checked.verdict, checked.scope) == ("proved", "all")
    assert b"proved" not in data and b"scope" not in data


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda d: d[: len(d) // 2], "cut-off"),
        (lambda d: b"", "cut-off"),
        (lambda d: b"[" * 10**6, "cut-off"),
        (lambda d: b"\xff\xfe\xfd", "cut-off"),
        (lambda d: b"[]", "not a symcirc certificate"),
        (lambda d: d.replace(b'"version":1', b'"version":2'), "version 2"),
        (lambda d: d.replace(b'"version":1', b'"version":true'), "version"),
        (lambda d: d.replace(b'"version":1', b'"version":1,"version":1'), "repeats"),
        (lambda d: d.replace(b'"version":1', b'"version":1,"verdict":"proved"'), "nothing else"),
        (lambda d: d.replace(b'"precision":', b'"precision":0.'), "float"),
        (lambda d: re.sub(rb'"precision":\d+', b'"precision":NaN', d), "float"),
        (lambda d: re.sub(rb'"precision":\d+', b'"precision":true', d), "int"),
        (lambda d: d.replace(b'"precision":', b'"precision":' + b"9" * 5000), "JSON"),
        (lambda d: d.replace(b"bound.holds", b"os.system"), "unknown rule"),
        (lambda d: d.replace(b'"of":0', b'"of":-1'), "earlier node"),
        (lambda d: d.replace(b'"of":0', b'"of":1'), "earlier node"),
        (lambda d: d.replace(b'"<="', b'">="'), "step"),
        (lambda d: d.replace(b'"<="', b'"<"'), "step"),
    ],
)
def test_a_damaged_file_is_invalid(data, change, cause):
    with pytest.raises(sc.InvalidCertificate, match=cause):
        sc.check(change(data))


def test_a_file_resaved_by_an_editor_still_checks(data):
    pretty = json.dumps(json.loads(data), indent=2).replace("\n", "\r\n").encode("utf-8-sig")
    assert sc.check(pretty).verdict == "proved"


def test_only_the_kernel_makes_facts(data):
    with pytest.raises(TypeError):
        Fact()
    with pytest.raises(TypeError):
        rule(lambda: None)
    with pytest.raises(AttributeError):
        sc.check(data).fact.claim = None


def test_results_pickle():
    result = sc.supnorm("tanh(5*x)", "abs(sin(x))", (-2, 2))
    again = pickle.loads(pickle.dumps(result))
    assert (again.upper, replayed(again).json) == (result.upper, result.certificate.json)


def test_the_same_input_gives_the_same_bytes():
    code = (
        "import symcirc as sc;"
        "print(sc.supnorm('x*sigmoid(2*x)', 'relu(x)', ('-inf', 'inf')).certificate.digest,"
        "sc.prove('a*b <= (a^2 + b^2)/2 + exp(c)', (-1, 1)).certificate.digest)"
    )
    runs = {
        subprocess.check_output(
            [sys.executable, "-c", code], env={**os.environ, "PYTHONHASHSEED": s}
        )
        for s in "12"
    }
    assert len(runs) == 1
