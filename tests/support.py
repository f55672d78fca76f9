"""Helpers that tests share."""

import json
from pathlib import Path

import symcirc as sc


def cases(name):
    """Problems with known answers."""
    return json.loads((Path(__file__).parent / "cases" / f"{name}.json").read_text())


def replayed(result):
    """The certificate of a result, checked afresh from its bytes. It must say the same."""
    certificate = result.certificate
    again = sc.check(certificate.json)
    assert (again.verdict, again.scope) == (certificate.verdict, certificate.scope)
    assert str(again.claim) == str(certificate.claim)
    return again


def damaged(result, rule, **changes):
    """The bytes of a certificate in which the last step by `rule` has other arguments.

    A change is a new value, or a function of the old one.
    """
    document = json.loads(result.certificate.json)
    step = [step for step in document["steps"] if step["rule"] == rule][-1]
    for name, change in changes.items():
        step[name] = change(step[name]) if callable(change) else change
    return json.dumps(document).encode()
