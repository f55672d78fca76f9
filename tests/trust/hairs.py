"""Claims that are false by a hair, each with a point that shows it.

``python -m tests.trust.hairs COUNT [SEED]`` runs it at length.
"""

import random
import sys
from collections import Counter

from flint import fmpq

import symcirc as sc
from tests import oracle


def hair(rng):
    """A false claim, its domain, and a point at which it fails."""
    gap = f"2^-{rng.randint(10, 200)}"
    c = fmpq(rng.randint(-90, 90), rng.choice([91, 97, 128]))
    g, _ = oracle.random_function(rng, rng.randint(1, 2))
    g_at, u, k = g.replace("*x ", f"*({c}) "), f"(x - ({c}))", rng.randint(4, 60)
    swell, wide, right = f"(1 + sigmoid({g}))", (-1, 1), (c, 1)
    return (
        *rng.choice(
            [
                # needles
                (f"exp(-(2^{k}*{u})^2) <= 1 - {gap}", wide),
                (f"{swell}/(1 + (2^{k}*{u})^2) < 1 + sigmoid({g_at}) - {gap}", wide),
                (f"2*{gap}*exp(-(2^{k}*{u})^2) - {u}^2 <= {gap}", wide),
                # smooth contact
                (f"{swell}*(1 - cos({u})) >= {gap}", wide),
                (f"exp({u}) >= 1 + {u} + {gap}", ("-inf", "inf")),
                (f"sin({u})/{u} <= 1 - {gap}", wide),
                # kinks and jumps
                (f"{swell}*abs(tanh({u})) >= {gap}", wide),
                (f"max(sin({u}), -2*{u}) >= {gap}", wide),
                (f"relu({gap} - abs({u})) + x^2 <= x^2", wide),
                (f"threshold({u})*threshold({gap} - sin({u})) + sin(x) < 1/2 + sin(x)", wide),
                # ends
                (f"{g} - 9*{u} <= {g_at} - {gap}", right),
                (f"{g} <= {g_at} - {gap}", (c, c + fmpq(1, 2**k))),
                # branch points
                (f"{swell}*sqrt({u}) >= {gap}", right),
                (f"asin(1 - {u}) <= pi/2 - {gap}", (c, c + 1)),
                (f"ln({u} + {gap}) > ln({gap}) + {gap}", right),
                (f"(x^2 - 2*({c})*x + ({c})^2)^(1/3) >= {gap}", wide),
                # two inputs
                (f"{u}^2 + (1 - cos(y - ({c}))) >= {gap}", wide),
            ]
        ),
        c,
    )


def attack(count, seed, cells=300):
    """The verdicts on some hairs. One that is proved raises."""
    verdicts = Counter()
    for trial in range(count):
        claim, domain, witness = hair(random.Random(f"{seed} {trial}"))
        assert sc.prove(claim, (witness, witness)).verdict == "refuted", claim
        verdict = sc.prove(claim, domain, cells=cells).verdict
        assert verdict != "proved", claim
        verdicts[str(verdict)] += 1
    return verdicts


if __name__ == "__main__":
    print(dict(attack(int(sys.argv[1]), sys.argv[2:])))
