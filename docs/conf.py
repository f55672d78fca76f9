"""The manual, and the site of certificates. Run ``pytest proofs/`` first."""

from importlib import metadata

from symcirc.sphinx.reference import with_bars

project = html_title = "symcirc"
release = metadata.version("symcirc")

extensions = [
    "matplotlib.sphinxext.plot_directive",
    "sphinx.ext.autodoc",
    "symcirc.sphinx",
    "symcirc.sphinx.mathml",
]
default_role = "py:obj"

symcirc_proofs = "../proofs"

html_theme = "furo"
html_show_copyright = html_copy_source = False

autodoc_member_order = "bysource"
autodoc_typehints = "none"

plot_formats = ["svg"]
plot_html_show_formats = plot_html_show_source_link = False
plot_include_source = True
plot_pre_code = "import symcirc as sc"


def keep_bars(app, what, name, obj, options, lines):
    lines[:] = with_bars("\n".join(lines)).split("\n")


def setup(app):
    app.connect("autodoc-process-docstring", keep_bars)
