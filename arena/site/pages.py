"""Renders the templates. Every value is escaped, and its control codes are spelt out."""

from pathlib import Path
from typing import Any

from jinja2 import ChoiceLoader, Environment, FileSystemLoader, PackageLoader, StrictUndefined
from markupsafe import Markup

from arena.ratings.table import FLAGS
from arena.site.facts import brief_options
from arena.text.safe import for_terminal, slug
from arena.text.sections import EVIDENCE_LEGEND
from arena.text.tables import abbreviate, dollars, points, total_dollars


class Pages:
    def __init__(self, folder: Path, **everywhere: Any) -> None:
        self._folder = folder
        self._templates = Environment(
            # An adapter names its own templates by their paths.
            loader=ChoiceLoader([PackageLoader(__package__), FileSystemLoader("/")]),
            autoescape=True,
            undefined=StrictUndefined,
            finalize=_printable,
            trim_blocks=True,
            lstrip_blocks=True,
        )
        self._templates.globals.update(
            everywhere, total_dollars=total_dollars, flag_meanings=FLAGS, evidence_legend=EVIDENCE_LEGEND
        )
        self._templates.filters.update(
            slug=slug, abbreviate=abbreviate, dollars=dollars, points=points, brief_options=brief_options
        )

    def write(self, name: str, template: str, **values: Any) -> None:
        path = self._folder / name
        path.parent.mkdir(exist_ok=True)
        page = self._templates.get_template(template).render(values, root="../" * name.count("/"))
        path.write_text(page, encoding="utf-8")


def _printable(value: object) -> object:
    """Marks of direction in a name could otherwise reorder the row around it."""
    is_plain = isinstance(value, str) and not isinstance(value, Markup)
    return for_terminal(str(value), keep_lines=True) if is_plain else value
