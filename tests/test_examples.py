"""Every example in the README and the manual runs: Python prompts and shell prompts alike."""

import doctest
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
WRITTEN = [p for p in sorted((ROOT / "docs").rglob("*.rst")) if "statements" not in p.parts]
PROMPT = re.compile(r"^ *(>>>|\$) ", re.MULTILINE)
PAGES = [page for page in (ROOT / "README.md", *WRITTEN) if PROMPT.search(page.read_text("utf-8"))]
COMMAND = re.compile(r"^( *)\$ (.*)$(?=\n *(\$ |$)|)", re.MULTILINE)


def shell(command, quiet):
    """Run one line. Its output is compared only if the page shows some."""
    if command.startswith("cd "):
        return os.chdir(command[3:])
    done = subprocess.run(command, shell=True, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout + done.stderr
    return print("" if quiet else done.stdout, end="")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_the_examples_of_a_page(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    if (downloads := page.with_suffix("")).is_dir():
        shutil.copytree(downloads, tmp_path, dirs_exist_ok=True)
    text = page.read_text("utf-8").replace("\n```", "\n\n```")
    text = COMMAND.sub(lambda m: f"{m[1]}>>> shell({m[2]!r}, {m[3] is not None})", text)
    examples = doctest.DocTestParser().get_doctest(text, {"shell": shell}, page.name, page.name, 0)
    failed, attempted = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(examples)
    assert attempted and not failed
