"""Escapes names and models' text, so that they stay text wherever they are shown."""

import re
from hashlib import sha256

# Control codes can move a terminal's cursor, and the marks of direction can reorder a table's row.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
# An underscore inside a word is no emphasis, so `refused_calls` stays readable.
_MARKDOWN_SYNTAX = re.compile(r"[\\`*\[\]<>|~&$#@]|(?<![^\W_])_|_(?![^\W_])|:(?=//)|(?<=www)\.")
_FORMULA_START = re.compile(r"\s*[=+\-@\uff1d\uff0b\uff0d\uff20]|[\t\r]")
_LATEX = str.maketrans(
    {sign: f"\\{sign}" for sign in "&%$#_{}"}
    # After a row's end, LaTeX would take a bare bracket or star as part of that command.
    | {sign: f"{{{sign}}}" for sign in "[]*"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "|": r"\textbar{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "±": r"$\pm$"}
)


def for_terminal(text: str, *, keep_lines: bool = False) -> str:
    """Spell out control codes, as `\\x1b`. With `keep_lines`, line breaks and tabs pass.

    Rich has markup of its own: hand it the result as a `Text`, or print with `markup=False`.
    """
    if text.isprintable():
        return str(text)

    def spell(found: re.Match[str]) -> str:
        code = found.group()
        return code if keep_lines and code in "\n\t" else code.encode("unicode_escape").decode()

    return _UNPRINTABLE.sub(spell, text.replace("\r\n", "\n") if keep_lines else text)


def for_markdown(text: str) -> str:
    """Return the text as one line of Markdown that renders as written, in a paragraph or a table's cell."""
    return _MARKDOWN_SYNTAX.sub(r"\\\g<0>", for_terminal(text))


def for_latex(text: str) -> str:
    return for_terminal(text).translate(_LATEX)


def for_spreadsheet(text: str) -> str:
    """Put an apostrophe before text that a spreadsheet would run as a formula.

    CSV is as often printed as opened, so control codes are spelt out too.
    """
    shown = for_terminal(text, keep_lines=True)
    return f"'{shown}" if _FORMULA_START.match(shown) else shown


def slug(name: str) -> str:
    """Return a file name for any text, distinct even where the file system ignores letter case."""
    readable = re.sub(r"[^a-z0-9]+", "-", name.lower()).strip("-")[:48]
    return (
        name
        if name == readable and name
        else f"{readable}--{sha256(name.encode()).hexdigest()[:8]}".lstrip("-")
    )
