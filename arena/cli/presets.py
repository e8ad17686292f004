"""`arena presets`."""

from typing import Annotated

import typer


def presets(name: Annotated[str | None, typer.Argument(help="A preset to print.")] = None) -> None:
    """List the packaged tournaments, studies and suites, or print one to copy and edit."""
    from arena.engine.errors import BadInput, quote, suggest
    from arena.tournaments.config.file import PRESETS
    from arena.tournaments.config.suite import shipped_suites

    paths = [*sorted(PRESETS.glob("*.toml")), *shipped_suites().values()]
    texts = {path.stem: path.read_text(encoding="utf-8") for path in paths}
    if name is None:
        for known, text in texts.items():
            print(f"{known:18}{text.removeprefix('# ').splitlines()[0].partition('. ')[0].rstrip('.')}")
    elif name in texts:
        print(texts[name], end="")
    else:
        raise BadInput(f"There is no preset {quote(name)}. {suggest(name, texts)}")
