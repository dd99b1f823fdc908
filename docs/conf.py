"""Sphinx makes a searchable site of the repository's Markdown pages: `make docs`."""

project, root_doc, html_theme = "Move-ordering workbench", "README", "furo"
html_title, extensions, myst_heading_anchors = project, ["myst_parser"], 3
include_patterns = ["README.md", "docs/**.md", "results/**README.md", "positions/README.md"]
suppress_warnings = ["misc.highlighting_failure"]

CONTENTS = {
    "Tutorials": "docs/research docs/your-engine",
    "How to": "docs/comparing docs/experiments docs/orderers docs/plugins docs/engine-search docs/growing docs/tuning "
    "docs/learning docs/inside docs/diagnose docs/engines docs/matches docs/porting docs/positions docs/reports",
    "Background": "docs/decisions docs/glossary docs/speed docs/architecture results/README positions/README",
    "Reference": "docs/search docs/reference/*",
}


def _with_contents(_app, page, source):
    """The sidebar's lists are added here, so that the pages read well in the repository too."""
    lists = CONTENTS if page == root_doc else {"": "*/README"} if page == "results/README" else {}
    for caption, pages in lists.items():
        options = [":hidden:", ":glob:", *([f":caption: {caption}"] if caption else [])]
        source[0] += "\n".join(["", "```{toctree}", *options, *pages.split(), "```", ""])


def setup(app):
    app.connect("source-read", _with_contents)
