"""The quick, seeded part of each long campaign."""

import json
import random
import shutil

import pytest

import symcirc as sc
from symcirc.kernel.claims import Enclosure
from symcirc.kernel.interval import Box, Interval
from tests.stored.freeze import FOLDER, stored
from tests.trust import forgery, hairs, rival


@pytest.mark.parametrize("name", [name for name, _, _ in stored()])
def test_no_damage_forges_a_claim(name):
    assert forgery.attack(name, 20, "quick")["invalid"] > 0


def test_the_oracle_knows_a_lie():
    lie = Enclosure(
        sc.parse("x^2").node, Box({"x": Interval.restore("[1, 2]")}), Interval.restore("[0, 1]")
    )
    assert forgery.contradicted(lie, [], random.Random(1))


def test_a_damaged_circuit_file_opens_or_names_its_fault(tmp_path):
    opened = 0
    for seed in range(200):
        document = json.loads((FOLDER / "circuit.json").read_text())
        forgery.damage(
            {"nodes": document["nodes"], "steps": document["nodes"]}, random.Random(seed)
        )
        (tmp_path / "c.json").write_text(json.dumps(document))
        try:
            opened += sc.load(tmp_path / "c.json").size > 0
        except sc.InputError as error:
            assert "\n" not in str(error)
    assert 0 < opened < 200


def test_nothing_false_by_a_hair_is_proved():
    assert hairs.attack(60, "quick")["refuted"] > 40


@pytest.mark.skipif(not shutil.which("sollya"), reason="Sollya is not installed")
def test_enclosures_overlap_with_sollyas():
    assert rival.compare(25, "quick")[1] > 10
