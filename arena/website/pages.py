"""A site as a table from each path to what renders it. Values are escaped, and control codes spelt out."""

import inspect
import json
from collections.abc import Callable, Mapping, MutableMapping
from functools import partial
from pathlib import Path
from typing import Any

from jinja2 import ChoiceLoader, Environment, FileSystemLoader, PackageLoader, StrictUndefined
from markupsafe import Markup

from arena.formats.safe import for_terminal, slug
from arena.formats.sections import EVIDENCE_LEGEND
from arena.formats.tables import abbreviate, dollars, fine_dollars, points, total_dollars
from arena.ratings.flags import FLAGS
from arena.ratings.frontier import FRONTIER_MEANING
from arena.results.disclosure import for_readers
from arena.results.turns import TITLES
from arena.website.contents import Profile
from arena.website.facts import brief_options

_METHODS_OF_A_TABLE = ("get", "items", "keys", "values")


class _Templates(Environment):
    def getattr(self, obj: Any, attribute: str) -> Any:
        """Read `row.name` of a dictionary as its key. Jinja would prefer a method, such as `clear`."""
        if isinstance(obj, Mapping) and (attribute in obj or attribute not in _METHODS_OF_A_TABLE):
            return self.getitem(obj, attribute)
        return super().getattr(obj, attribute)

    def getitem(self, obj: Any, argument: Any) -> Any:
        if isinstance(obj, Mapping) and argument not in obj:
            return self.undefined(obj=obj, name=argument)
        return super().getitem(obj, argument)


class Site:
    """The files of a site. Nothing is rendered until it is asked for, so its runs must stay open."""

    def __init__(self, profiles: Mapping[str, Profile] = {}, **everywhere: Any) -> None:
        # By path within the site.
        self.renderers: dict[str, Callable[[], str]] = {}
        self._profiles = profiles
        self._templates = _Templates(
            # An adapter names its own templates by their paths.
            loader=ChoiceLoader([PackageLoader(__package__), FileSystemLoader("/")]),
            auto_reload=False,
            autoescape=True,
            undefined=StrictUndefined,
            finalize=_printable,
            trim_blocks=True,
            lstrip_blocks=True,
        )
        self._templates.globals.update(
            {"is_live": False, **everywhere},
            part_titles=TITLES,
            profiles=profiles,
            total_dollars=total_dollars,
            flag_meanings=FLAGS,
            frontier_meaning=FRONTIER_MEANING,
            evidence_legend=EVIDENCE_LEGEND,
        )
        self._templates.filters.update(
            slug=slug,
            abbreviate=abbreviate,
            dollars=dollars,
            fine_dollars=fine_dollars,
            points=points,
            brief_options=brief_options,
            for_readers=for_readers,
            entrant_id=self.entrant_id,
            entrant_page=self.entrant_page,
            former_ids=self.former_ids,
        )

    @property
    def everywhere(self) -> MutableMapping[str, Any]:
        """The values that every template can read."""
        return self._templates.globals

    def entrant_id(self, name: str) -> str:
        """Return what stands for an entrant in addresses."""
        return slug(self._profiles[name].id if name in self._profiles else name)

    def former_ids(self, name: str) -> str:
        """Return what stood for it in earlier addresses, with spaces between."""
        return " ".join(map(slug, self._profiles[name].former_names if name in self._profiles else ()))

    def entrant_page(self, name: str) -> str:
        return f"entrants/{self.entrant_id(name)}.html"

    def render(self, path: str, template: str, **values: Any) -> str:
        """Return a template filled in, with its links made relative to the path."""
        return self._templates.get_template(template).render(values, root="../" * path.count("/"))

    def add_page(self, path: str, template: str, **values: Any) -> None:
        self.renderers[path] = lambda: self.render(path, template, **values)

    def add_redirect(self, path: str, target: str, title: str) -> None:
        """Add a page that sends its reader on to another."""
        self.add_page(path, "moved.html", target=target, title=title)

    def add_script(self, path: str, data: Callable[[], object]) -> None:
        """Add data that a page loads on demand, as a script, since a page on disk can't fetch JSON."""
        self.renderers[path] = lambda: f"arenaLoaded({json.dumps(data(), separators=(',', ':'))});\n"

    def add_static_files(self) -> None:
        for file in Path(__file__).with_name("static").iterdir():
            self.renderers[f"static/{file.name}"] = partial(file.read_text, "utf-8")
        # Keeps GitHub Pages from putting the files through Jekyll.
        self.renderers[".nojekyll"] = lambda: ""

    def write(self, folder: Path) -> None:
        """Render every file into a folder."""
        for path, render in self.renderers.items():
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            (folder / path).write_text(render(), encoding="utf-8", newline="")


class Pages:
    """Writes single pages in the site's style straight into a folder, as for a study's report."""

    def __init__(self, folder: Path, **everywhere: Any) -> None:
        self._folder, self._everywhere = folder, everywhere

    def write(self, path: str, template: str, **values: Any) -> None:
        site = Site(**self._everywhere)
        site.add_page(path, template, **values)
        site.write(self._folder)


def _printable(value: object) -> object:
    """Spell out a value's control codes, since marks of direction could reorder the row around it."""
    if isinstance(value, str):
        return value if isinstance(value, Markup) else for_terminal(str(value), keep_lines=True)
    if callable(value) and inspect.isroutine(value):
        raise TypeError(f"A template shows {value!r}, where it should call it or name something else.")
    return value
