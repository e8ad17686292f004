"""A seat's notes: all that it carries from one stop's conversation to the next."""

from dataclasses import dataclass

from arena.engine import Done, Refused, tool

MOST_CHARACTERS = 6_000


@dataclass
class Notebook:
    text: str = ""

    def replace(self, text: str) -> Done:
        if len(text) > MOST_CHARACTERS:
            raise Refused(
                "notes_full",
                f"Your notes would run to {len(text)} characters, and the limit is {MOST_CHARACTERS}. "
                "Call rewrite_notes with a shorter text.",
            )
        self.text = text
        return Done(message=f"Saved. {len(text)} of {MOST_CHARACTERS} characters used.")


@tool()
def append_note(notebook: Notebook, seat: int, *, text: str) -> Done:
    """Add a line to your private notes, shown at every later stop."""
    return notebook.replace(f"{notebook.text}\n{text}".strip())


@tool()
def rewrite_notes(notebook: Notebook, seat: int, *, text: str) -> Done:
    """Replace all your notes (6000 characters at most)."""
    return notebook.replace(text.strip())


NOTE_TOOLS = {note_tool.name: note_tool for note_tool in (append_note, rewrite_notes)}
