"""pytest, Sphinx and the pictures, beside the same tools with nothing of ours to do."""

import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import mpmath
import sympy

import symcirc as sc
from tests.benchmarks.harness import Row, cpu

HEAD = "import symcirc as sc\nfrom symcirc.paper import Paper\npaper = Paper('Timing')\n"
BODY = "sc.supnorm('sin({n}*x)', 'x', domain=(0, 1)) <= 2"
STATED = f"@paper.lemma('{{n}}')\ndef lemma():\n    '$x^{{n}}$'\n    yield 'error', {BODY}\n"
PLAIN = f"def test_{{n}}():\n    assert ({BODY}).certificate.verdict == 'proved'\n"


def run(folder, *command):
    subprocess.run([sys.executable, "-m", *command], cwd=folder, check=True, capture_output=True)


def project_rows(folder, count):
    def timed(*command):
        return cpu(partial(run, folder, *command), repeat=1)

    run(folder, "symcirc", "init", ".")
    for name, form in (("proofs/my_paper.py", STATED), ("test_plain.py", PLAIN)):
        (folder / name).write_text(HEAD + "".join(form.format(n=n + 1) for n in range(count)))
    ours, theirs = timed("pytest", "proofs"), timed("pytest", "test_plain.py")
    yield Row(f"{count} statements", "pytest", ours, "plain tests, no certificates", theirs)
    plain = folder / "plain"
    plain.mkdir()
    (plain / "conf.py").write_text("html_theme = 'furo'")
    (plain / "index.rst").write_text("Top\n===\n\n.. toctree::\n   :glob:\n\n   *\n")
    for n in range(count):
        (plain / f"page{n}.rst").write_text("Page\n====\n")
    ours, theirs = timed("sphinx", "docs", "build/site"), timed("sphinx", "plain", "build/plain")
    yield Row(f"site of {count} statements", "Sphinx", ours, "as many empty pages", theirs)


def with_mpmath(f, bits):
    from matplotlib import pyplot

    value = sympy.lambdify(sympy.Symbol(f.inputs[0]), f.to_sympy(), "mpmath")
    with mpmath.workprec(bits):
        pyplot.subplots()[1].plot([float(value(x)) for x in mpmath.linspace(-1, 1, 500)])
    return pyplot.gcf()


def rows():
    for count in (5, 100):
        with tempfile.TemporaryDirectory() as folder:
            yield from project_rows(Path(folder), count)
    x = sc.variable("x")
    for gates in (4, 200):
        f = sum((-1) ** k * sc.tanh(x * (k + 1) / 64 + k) for k in range(gates))
        ours = cpu(lambda f=f: sc.plots.svg(sc.plots.functions({"f": f}, points=500)))
        theirs = cpu(lambda f=f: sc.plots.svg(with_mpmath(f, 128)))
        yield Row(f"curve of {gates} gates", "library", ours, "mpmath and matplotlib", theirs)
