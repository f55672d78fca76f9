"""``symcirc init``."""

import shlex
from pathlib import Path

import click

from symcirc.cli._shared import json_option, show
from symcirc.kernel import files
from symcirc.kernel.errors import InputError

CONF = """\
project = "My paper"
html_title = project
html_theme = "furo"
html_show_copyright = html_copy_source = False
extensions = ["symcirc.sphinx", "symcirc.sphinx.mathml"]
symcirc_proofs = "../proofs"
"""

INDEX = """\
My paper
========

.. symcirc-overview::

.. toctree::
   :hidden:

   statements/index
"""

PYTEST = """\
# This file marks the top of the project. Certificates go to build/certificates beside it.
[pytest]
testpaths = proofs
"""


@click.command("init")
@click.argument("folder", metavar="DIR")
@json_option
def command(folder: str, as_json: bool) -> None:
    """Start a project for your own paper: a proofs file and a Sphinx site.

    No existing file is overwritten.
    """
    root = Path(folder)
    wanted = {
        root / "proofs" / "my_paper.py": Path(__file__).with_name("starter.jinja").read_bytes(),
        root / "docs" / "conf.py": CONF.encode(),
        root / "docs" / "index.rst": INDEX.encode(),
    }
    optional = {
        root / "pytest.ini": PYTEST.encode(),
        root / ".gitignore": b"build/\n__pycache__/\n",
    }
    try:
        if taken := [path for path in wanted if path.exists()]:
            raise InputError(f"{taken[0]} exists already; nothing was written")
        if any((root / name).exists() for name in ("pyproject.toml", "setup.cfg", "tox.ini")):
            del optional[root / "pytest.ini"]  # It would hide the settings in those.
        wanted |= {path: data for path, data in optional.items() if not path.exists()}
        for path in wanted:
            path.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"cannot write in {folder}: {error.strerror}") from None
    for path, data in wanted.items():
        files.write_bytes(path, data)
    steps = f"cd {shlex.quote(folder)}", "pytest proofs/", "sphinx-build docs build/site"
    text = "".join(f"wrote {path}\n" for path in wanted) + "\n  ".join(("\nNext:", *steps))
    show(as_json, {"files": list(wanted)}, text)
