"""Parts what a model said from what it only thought."""

import re

_THOUGHT = re.compile(r"<(think|thinking)>(.*?)(?:</\1>|\Z)", re.DOTALL | re.IGNORECASE)
_THOUGHT_END = re.compile(r"</think(?:ing)?>", re.IGNORECASE)


def split_thoughts(text: str) -> tuple[str, str]:
    """What was said, and what was only thought. A cut-off thought runs to the end of the text."""
    if "<" not in text:
        return text, ""
    thoughts = [found[2] for found in _THOUGHT.finditer(text)]
    # Some chat templates put the opening tag in the prompt, so that only the closing one comes back.
    *opening_thoughts, said = _THOUGHT_END.split(_THOUGHT.sub("", text))
    if not thoughts and not opening_thoughts:
        return text, ""
    return said.strip(), "\n".join(filter(None, map(str.strip, [*opening_thoughts, *thoughts])))
