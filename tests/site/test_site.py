"""A new user's project, from ``symcirc init`` to the pages in a browser."""

import hashlib
import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

import symcirc as sc
from symcirc.cli import main
from symcirc.formats.notebook import markdown
from symcirc.sphinx.mathml import words

ROOT = Path(__file__).parents[2]
ODD = '<b id="odd">*x*</b> `y`_ |z| & \\n'
ODD_PAPER = f'''
import symcirc as sc
from symcirc.paper import Paper, against, cited, instances, prose

ODD = {ODD!r}
paper = Paper(ODD, authors=ODD)

@paper.statement(ODD, title=ODD)
@instances(n={{ODD: 1}})
def odd(n):
    r"""{ODD} $\\text{{<b id="odd">}} \\href{{elsewhere}}{{x}}$"""
    yield against(ODD, sc.size("sin(x)") <= 9, trivial=5)
    yield prose(ODD)
    yield cited(ODD)

@paper.statement("Later", uses=[ODD])
def later():
    yield cited("Euclid.")

@paper.erratum(ODD, repair=ODD)
def printed():
    """The square is below 4."""
    yield "square", sc.prove("x^2 < 4", domain=(0, 2))
'''
SQUARE = "build/certificates/yarotsky/square-error_of_the_square.json"


def run(project, *command):
    environment = {**os.environ, "PYTHONDONTWRITEBYTECODE": "1"}
    return subprocess.run(
        [sys.executable, "-m", *command],
        cwd=project,
        env=environment,
        capture_output=True,
        text=True,
    )


def build(project, *options):
    return run(project, "sphinx", "-qW", *options, "docs", "build/site")


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    folder = tmp_path_factory.mktemp("project") / "my paper"
    assert CliRunner().invoke(main, ["init", str(folder)]).exit_code == 0
    shutil.copy(ROOT / "docs" / "tutorial" / "yarotsky.py", folder / "proofs")
    (folder / "proofs" / "odd.py").write_text(ODD_PAPER)
    sc.prove("sin(x) <= x", domain=(0, 1)).certificate.save(folder / "docs" / "one.json")
    page = ":orphan:\n\nOne\n===\n\n:math:`a^2`\n\n.. symcirc-certificate:: one.json\n"
    page += "".join(f"\n.. symcirc-{n}::\n" for n in ("rules", "cited", "limits", "kernel-size"))
    (folder / "docs" / "one.rst").write_text(page)
    tested = run(folder, "pytest", "proofs/")
    assert tested.returncode == 0, tested.stdout
    built = build(folder, "-D", "symcirc_jobs=2")
    assert built.returncode == 0, built.stderr
    return folder


@pytest.fixture(scope="module")
def browser():
    api = pytest.importorskip("playwright.sync_api")
    if not (chromium := shutil.which("chromium")):
        pytest.skip("there is no chromium on PATH")
    with api.sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=["--disable-quic"])


def test_a_page_offers_the_certificate_that_was_checked(project):
    page = project / "build/site/statements/yarotsky/square-error_of_the_square.html"
    text = page.read_text()
    download = (page.parent / re.search('class="sc-download" href="(.*?)"', text)[1]).read_bytes()
    assert download == (project / SQUARE).read_bytes()
    assert hashlib.sha256(download).hexdigest() in text
    for expected in ("<math", "argued, not checked", "evidence, not a general proof", "<img"):
        assert expected in text


def test_errata_citations_and_vacuous_bounds_are_shown(project):
    site = project / "build/site/statements"
    assert "refuted" in (site / "errata.html").read_text()
    assert "vacuous" in (site / "odd/index.html").read_text()
    assert "has not checked this statement" in (site / "odd/later-later.html").read_text()


def test_one_certificate_in_any_page(project):
    text = (project / "build/site/one.html").read_text()
    assert sc.check(project / "docs" / "one.json").digest in text
    assert "mathjax" not in text.lower()


def test_the_lists_that_come_from_the_code(project):
    text = (project / "build/site/one.html").read_text()
    for expected in ("statement.statement", "Cauchy-Schwarz", "parts of a statement", "In all"):
        assert expected in text


def test_damaged_missing_swapped_and_stale_certificates_fail_the_build(project, tmp_path):
    copy = shutil.copytree(project, tmp_path / "copy")
    stored = copy / "build" / "certificates"
    (copy / SQUARE).write_bytes((copy / SQUARE).read_bytes()[:-40])
    (stored / "yarotsky" / "sawtooth-teeth.json").unlink()
    shutil.copy(stored / "my_paper/theorem_2-identity.json", stored / "odd/later-later.json")
    source = copy / "proofs" / "my_paper.py"
    source.write_text(source.read_text().replace('<= "1/50"', '<= "1/60"'))
    built = build(copy)
    assert built.returncode != 0
    for fault in (
        "cut-off JSON",
        "teeth.json is missing",
        "later.json is stale",
        "linear.json is stale",
    ):
        assert fault in built.stderr
    assert "Traceback" not in built.stderr


def test_the_site_in_a_browser(project, browser):
    site = project / "build" / "site"
    page = browser.new_page(viewport={"width": 375, "height": 700}, offline=True)
    troubles = []
    page.on("request", lambda r: r.url.startswith(("file:", "data:")) or troubles.append(r.url))
    page.on("requestfailed", lambda request: troubles.append(request.url))
    page.on("pageerror", troubles.append)
    for path in [*sorted((site / "statements").rglob("*.html")), site / "one.html"]:
        page.goto(path.as_uri())
        assert page.evaluate("document.documentElement.scrollWidth") <= 375, path
        assert page.locator("#odd, [href=elsewhere]").count() == 0, path
    page.goto((site / "statements/odd/index.html").as_uri())
    assert page.locator("h1").inner_text().replace("“", '"').replace("”", '"').startswith(ODD)
    page.goto((site / "index.html").as_uri())
    page.locator(".sc-graph a", has_text="Sawtooth").click()
    page.wait_for_url("**/sawtooth-teeth.html")
    look = "() => getComputedStyle(document.querySelector('.sc-figure img')).filter"
    assert page.evaluate(look) == "none"
    page.emulate_media(color_scheme="dark")
    assert "invert" in page.evaluate(look)
    assert troubles == []


def test_init_overwrites_nothing(project):
    result = CliRunner().invoke(main, ["init", str(project)])
    assert result.exit_code == 2
    assert "exists already" in result.stderr


def test_latex_for_an_appendix(project):
    result = CliRunner().invoke(main, ["latex", str(project / SQUARE), "--standalone", "--json"])
    text = json.loads(result.stdout)["latex"]
    assert text.count(r"\begin{") == text.count(r"\end{")
    assert "exactly $2^{-2m-2}$" in text
    odd = next((project / "build/certificates/odd").glob("*-odd.json"))
    assert r"`y`\_" in CliRunner().invoke(main, ["latex", str(odd)]).stdout
    assert CliRunner().invoke(main, ["latex", str(project / "docs/conf.py")]).exit_code == 4


def test_maths_that_cannot_be_read_stays_text():
    assert words(r"costs \$3, $a^1^<$") == r"costs $3, <code>a^1^&lt;</code>"


def test_a_notebook_gets_typeset_maths():
    text = markdown(sc.prove("sin(x) <= x", domain=(0, 1)).certificate)
    assert text.startswith(r"**Proved:** $\sin")
