"""Files of format version 1 open, whole, in every release."""

import importlib
import json
import pkgutil

import pytest
from flint import fmpq

import symcirc as sc
from symcirc.kernel import facts, rules
from tests.stored.freeze import FOLDER, rules_used, stored


@pytest.mark.parametrize(("name", "verdict", "scope"), stored())
def test_a_stored_certificate_says_what_it_said(name, verdict, scope):
    certificate = sc.check(FOLDER / name)
    assert (certificate.verdict, certificate.scope) == (verdict, scope)


def test_every_rule_is_in_a_stored_certificate():
    for module in pkgutil.iter_modules(rules.__path__):
        importlib.import_module(facts.HOME + module.name)
    assert rules_used() == set(facts.RULES)


def test_a_stored_circuit_keeps_its_value():
    circuit = sc.load(FOLDER / "circuit.json")
    kinds = {
        node.get("kind") for node in json.loads((FOLDER / "circuit.json").read_text())["nodes"]
    }
    assert circuit.inputs == ("y", "unused", "x") and len(kinds) > 15
    value = circuit.enclose({"x": "1/3", "y": 2})
    reference = fmpq(25_823248895604948763883178, 10**24)  # from mpmath, to 30 digits
    assert abs(value.middle - reference) + value.radius < fmpq(1, 2**55)
