"""What the commands share in writing to a terminal."""

import shutil
import sys
import textwrap
from typing import Literal

from arena.formats.safe import for_terminal

Format = Literal["table", "csv", "json", "md", "latex"]


def print_notes(notes: list[str]) -> None:
    width = terminal_width()
    for note in map(for_terminal, notes):
        print(textwrap.fill(note, width, subsequent_indent="  ") if width else note, file=sys.stderr)


def terminal_width() -> int | None:
    # A pipe gets whole rows, so that each entrant stays on one line.
    return shutil.get_terminal_size().columns if sys.stdout.isatty() else None
