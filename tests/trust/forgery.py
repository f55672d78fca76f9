"""Damage stored certificates by structure, and look for a lie, a traceback or a hang.

``python -m tests.trust.forgery COUNT [SEED]`` runs it at length.
"""

import copy
import json
import random
import sys
import time
from collections import Counter
from contextlib import suppress

from flint import fmpq

import symcirc as sc
from symcirc.kernel import domains
from symcirc.kernel.claims import Enclosure, ForAll, Measure, Refuted, Same, Value
from symcirc.kernel.errors import Rejected
from symcirc.kernel.evaluate import Intervals
from symcirc.kernel.graph import constant
from symcirc.kernel.interval import Interval
from symcirc.kernel.numbers import INF, working
from symcirc.kernel.rules.bound import Bounded
from tests.stored.freeze import FOLDER, stored

NUMBERS = [0, 1, -1, 2, 3, 7, 64, 999, 2**20, 2**36, 2**60, -(2**60), 10**30]
WORDS = ["0", "1", "-1", "1/3", "2", "1/1" + "0" * 60, "9" * 60, "", "x", "y", "<", "<=", "==", ">"]
ODD = [None, True, False, [], {}, [[]], "[0, 0]", "(-inf, inf)"]


def places(value):
    """Every (container, key) under a JSON value."""
    for key in value if isinstance(value, dict) else range(len(value)):
        yield value, key
        if isinstance(value[key], dict | list):
            yield from places(value[key])


def nudged(text, rng):
    """A rational or an interval, moved a little or a lot."""
    factor = rng.choice([fmpq(1, 2), fmpq(2), 1 + fmpq(1, 2**30), 1 - fmpq(1, 2**30), fmpq(-1)])
    with suppress(sc.SymcircError):
        side = Interval.restore(text)
        ends = [
            end * factor if isinstance(end, fmpq) and rng.random() < 0.5 else end
            for end, _ in side.ends
        ]
        return f"{rng.choice('[(')}{ends[0]}, {ends[1]}{rng.choice('])')}"
    with suppress(ValueError, ZeroDivisionError):
        return str(fmpq(text) * factor + rng.choice([0, 0, 1, -1]))
    cut = rng.randrange(len(text) + 1)
    return rng.choice([text[:cut], text[:cut] + rng.choice(text or "0") + text[cut + 1 :], *WORDS])


def damage(document, rng):
    """Drop, repeat, swap, re-point or change one thing."""
    row = rng.choice(
        document[rng.choice(["steps", "steps", "steps", "nodes"])] or document["steps"]
    )
    spots = list(places(row)) if isinstance(row, dict) and row and rng.random() < 0.93 else None
    key = rng.choice(["steps", "nodes"])
    holder, key = rng.choice(
        spots or [(document[key], i) for i in range(len(document[key]))] or [(document, key)]
    )
    old, roll = holder[key], rng.random()
    if roll < 0.08:
        if holder is not document and len(holder) > (holder is document["steps"]):
            del holder[key]
    elif roll < 0.16 and isinstance(holder, list):
        holder.insert(rng.randrange(len(holder)), copy.deepcopy(old))
    elif roll < 0.3 and holder is not document:
        alike = [h[k] for h, k in places(document) if k == key and type(h[k]) is type(old)]
        holder[key] = copy.deepcopy(rng.choice(alike))
    elif roll < 0.34 and holder is not document:
        holder[key] = copy.deepcopy(rng.choice(ODD + WORDS + NUMBERS))
    elif isinstance(old, bool):
        holder[key] = not old
    elif isinstance(old, int):
        holder[key] = rng.choice(
            [old + 1, old - 1, old // 2, rng.randint(0, abs(old) + 3), rng.choice(NUMBERS)]
        )
    elif isinstance(old, str):
        holder[key] = nudged(old, rng)
    elif isinstance(old, list) and holder is not document:
        holder[key] = rng.choice([old[::-1], old[1:], old[:-1], old + old[:1], []])


def value_at(f, point):
    with suppress(Rejected), working(200):
        return Intervals({name: Intervals({}).walk(at) for name, at in point.items()}).walk(f)
    return None


def samples(domain, rng):
    """Points of a domain: its ends, and some inside."""

    def candidates(span):
        ends = [end for end in (span.lower, span.upper) if end is not None]
        inside = [end + k for end in ends or [constant(0)] for k in (1, -1, 7, -7)]
        share = fmpq(rng.randint(1, 99), 100)
        return ends + inside + ([ends[0] * share + ends[1] * (1 - share)] * 6 if ends[1:] else [])

    for _ in range(6):
        point = {a.name: rng.choice(candidates(rng.choice(a.spans))) for a in domain}
        with suppress(Rejected):
            if domains.in_domain(point, domain):
                yield point


def bounds(measure):
    lower, upper = (end and value_at(end, {}) for end in (measure.lower, measure.upper))
    return lower.lower if lower else -INF, upper.upper if upper else INF


def contradicted(claim, originals, rng):
    """Whether plain evaluation, or the undamaged certificate, shows a checked claim to be false."""
    if isinstance(claim, Value):
        found = value_at(claim.f, dict(claim.point))
        return found is not None and found.meet(claim.values) is None
    if isinstance(claim, Enclosure | Bounded):
        domain = claim.domain if isinstance(claim, Bounded) else domains.of_box(claim.box)
        found = (value_at(claim.f, point) for point in samples(domain, rng))
        return any(v is not None and v.meet(claim.values) is None for v in found)
    if isinstance(claim, Same):
        found = (value_at(claim.f - claim.g, p) for p in samples(domains.of_box(claim.box), rng))
        return any(v is not None and fmpq(0) not in v for v in found)
    if isinstance(claim, ForAll):
        for point in samples(claim.domain, rng):
            margin, *given = (
                value_at(r.margin, point) for r in (claim.relation, *claim.hypotheses)
            )
            met = all(v and h.holds(v) for h, v in zip(claim.hypotheses, given, strict=True))
            if met and margin and claim.relation.fails(margin):
                return True
    if isinstance(claim, Measure):
        same = [
            bounds(c)
            for c in (claim, *originals)
            if isinstance(c, Measure) and c.subject == claim.subject
        ]
        return max(lower for lower, _ in same) > min(upper for _, upper in same)
    if isinstance(claim, Refuted):
        return any(claim.claim == c for c in originals)
    return any(isinstance(c, Refuted) and c.claim == claim for c in originals)


def attack(name, count, seed, log=None):
    """How the damaged copies of one stored certificate fared. A lie raises."""
    data, outcomes = (FOLDER / name).read_bytes(), Counter()
    originals = [step.claim for step in sc.check(data).fact.steps()]
    for trial in range(count):
        rng, document = random.Random(f"{name} {seed} {trial}"), json.loads(data)
        for _ in range(rng.choice([1, 1, 1, 2, 3])):
            damage(document, rng)
        if rng.random() < 0.3:  # Stop at an inner step, so that its claim need fit nothing else.
            document["steps"] = document["steps"][: rng.randint(1, len(document["steps"]))]
        text = json.dumps(document).encode()
        if rng.random() < 0.01:
            text = text.replace(b'"rule": ', b'"rule": "count.count", "rule": ', 1)
        if log:
            log(text)
        try:
            certificate = sc.check(text)
        except sc.InvalidCertificate:
            outcomes["invalid"] += 1
            continue
        outcomes["valid"] += 1
        assert repr(certificate) and certificate.scope
        for step in certificate.fact.steps():
            if step.claim not in originals:
                assert not contradicted(step.claim, originals, rng), (name, trial, step)
    return outcomes


def main(count, seed=0):
    total, slowest, last = Counter(), (0.0, ""), [time.process_time(), ""]

    def log(text):
        nonlocal slowest
        slowest = max(slowest, (time.process_time() - last[0], last[1]))
        last[:] = time.process_time(), name

    for name, _, _ in stored():
        total += attack(name, -(-count // len(stored())), seed, log)
        print(name, dict(total), f"slowest {slowest[0]:.2f} s, in {slowest[1]}", flush=True)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
