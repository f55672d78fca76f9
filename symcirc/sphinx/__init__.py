"""The Sphinx extension: a site made from certificates, each of which is replayed first."""

from importlib.metadata import version
from pathlib import Path
from typing import Any

from sphinx.application import Sphinx

from symcirc.sphinx import directives, reference, site


def setup(app: Sphinx) -> dict[str, Any]:
    app.add_config_value("symcirc_proofs", "", "env", [str, type(Path())])
    app.add_config_value("symcirc_certificates", "", "env", [str, type(Path())])
    app.add_config_value("symcirc_pages", "statements", "env", [str])
    app.add_config_value("symcirc_jobs", 0, "", [int])
    for name, directive in (directives.DIRECTIVES | reference.DIRECTIVES).items():
        app.add_directive(f"symcirc-{name}", directive)
    app.connect("builder-inited", _add_styles)
    app.connect("builder-inited", site.prepare)
    app.add_css_file("symcirc.css")
    return {"version": version("symcirc"), "parallel_read_safe": True, "parallel_write_safe": True}


def _add_styles(app: Sphinx) -> None:
    app.config.html_static_path = [
        *app.config.html_static_path,
        str(Path(__file__).with_name("symcirc.css")),
    ]
