"""Our enclosures beside Sollya's, on random problems. Both are certified, so they must overlap.

``python -m tests.trust.rival COUNT [SEED]`` runs it at length.
"""

import random
import re
import subprocess
import sys

from flint import fmpq

import symcirc as sc
from tests import oracle
from tests.benchmarks.time_sollya import number

GATES = ("tanh", "erf", "sin", "cos", "atan", "exp", "abs")


def compare(count, seed):
    """How many problems Sollya bounded, and how many of those to within one part in a thousand."""
    rng, problems = random.Random(str(seed)), []
    for _ in range(count):
        start = fmpq(rng.randint(-12, 8), 4)
        problems.append((oracle.random_function(rng, 2, GATES)[0], start, start + 1))
    lines = (
        f'r=infnorm({f.replace("ln(", "log(")},[{a};{b}]); write("\\nR ",r,"\\n");'
        for f, a, b in problems
    )
    script = "prec=64!; diam=1e-3!; display=dyadic!;\n" + "\n".join(lines) + "\nquit;\n"
    output = subprocess.run(["sollya"], input=script, text=True, capture_output=True, check=True)
    bounded = tight = 0
    for (f, a, b), answer in zip(problems, re.findall("^R (.*)", output.stdout, re.M), strict=True):
        if re.fullmatch(r"\[[-0-9b;]+\]", answer):
            ends = [fmpq(str(number(end))) for end in answer.strip("[]").split(";")]
            ours = sc.supnorm(f, domain=(a, b))
            assert ours.stalled is None and ours.lower <= ends[-1] and ends[0] <= ours.upper, f
            bounded, tight = bounded + 1, tight + (1000 * (ends[-1] - ends[0]) <= ends[0])
    return bounded, tight


if __name__ == "__main__":
    print("bounded by both, and tightly by Sollya:", compare(int(sys.argv[1]), sys.argv[2:]))
