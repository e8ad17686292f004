"""A catalogue that offers the games which passed the conformance checks, as its `games.toml` lists them."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from importlib import import_module
from importlib.metadata import PackageNotFoundError, version
from importlib.resources import files
from typing import Any

from arena.engine import BadInput, Catalogue, Game


@dataclass(frozen=True)
class Vetted(Catalogue):
    # Also the name of the library's distribution, and of our extra that installs it.
    prefix: str
    # It holds the list, and a module `games` with `make_game(name, seats)`.
    package: str

    @cached_property
    def offered(self) -> Mapping[str, int]:
        return self._listed("offered")

    @cached_property
    def left_out(self) -> Mapping[str, str]:
        return self._listed("left_out")

    def game(self, name: str) -> Game:
        return self.unvetted(name, self.offered[name])

    def unvetted(self, name: str, seats: int) -> Game:
        try:
            library = f"{self.prefix} {version(self.prefix)}"
        except PackageNotFoundError:
            raise BadInput(
                f"{name} needs its library. Run pip install 'touchline-arena[{self.prefix}]'."
            ) from None
        game: Game = import_module(f"{self.package}.games").make_game(name, seats)
        return replace(game, library=library)

    def _listed(self, table: str) -> dict[str, Any]:
        listed = tomllib.loads((files(self.package) / "games.toml").read_text("utf-8"))[table]
        return {f"{self.prefix}/{name}": value for name, value in listed.items()}


OPEN_SPIEL = Vetted("open-spiel", "arena.libraries.open_spiel")
TEXTARENA = Vetted("textarena", "arena.libraries.textarena")
