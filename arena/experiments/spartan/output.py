"""A study's results as files: lift.csv, and a page that opens from disk."""

import shutil
from pathlib import Path

import pandas as pd

import arena.website
from arena.experiments.spartan.lift import ALL, sections, summary
from arena.formats.tables import records
from arena.tables.writers import write_data
from arena.tournaments.code_version import release
from arena.website.analysis import panels
from arena.website.pages import Pages


def write_report(lift: pd.DataFrame, name: str, folder: Path) -> Path:
    with (folder / "lift.csv").open("w", encoding="utf-8", newline="") as file:
        write_data(lift, "csv", file)
    last = lift[(lift["side"] == ALL) & (lift["round"] == lift["round"].max())]
    # Each game has a scale of its own, so a cell is shaded by its lift in widths of its interval.
    margin = (last["high"] - last["lift"]).clip(lower=1e-9)
    cells = records(last.assign(strength=(last["lift"].abs() / margin).clip(upper=2).fillna(0)))
    pages = Pages(folder, site_title=name, navigation={}, colours={}, version=release())
    pages.write(
        "index.html",
        "study.html",
        summary=summary(lift),
        panels=panels([next(sections(lift))]),
        rows=list(dict.fromkeys((cell["player"], cell["game"]) for cell in cells)),
        sources=list(dict.fromkeys(last["source"])),
        cells={(cell["player"], cell["game"], cell["source"]): cell for cell in cells},
        playbooks={
            path.name: path.read_text("utf-8", "replace") for path in sorted(folder.glob("playbooks/*.md"))
        },
    )
    shutil.copytree(Path(arena.website.__file__).with_name("static"), folder / "static", dirs_exist_ok=True)
    return folder / "index.html"
