"""Finds the keys in the environment, and blanks them in a text."""

import os
import re
from collections.abc import Collection
from functools import cache

# A class with a client of its own reads its key from a variable that the tournament file doesn't name.
_SECRET_NAME = re.compile(r"(KEY|TOKEN|SECRET|PASSWORD)S?(_|\d*$)", re.IGNORECASE)
# Shorter values are stand-ins for local servers, and blanking them would garble ordinary words.
_SHORTEST_SECRET = 6


@cache
def is_named_like_a_secret(name: str) -> bool:
    return bool(_SECRET_NAME.search(name))


def keys_in_environment(variables: Collection[str] = ()) -> list[str]:
    """Return the values of these environment variables, and of any that is named like a secret."""
    secrets = [
        os.environ[name].strip() for name in os.environ if name in variables or is_named_like_a_secret(name)
    ]
    # Longest first, since one may hold another.
    return sorted((secret for secret in secrets if len(secret) >= _SHORTEST_SECRET), key=len, reverse=True)


def blank_keys(text: str, variables: Collection[str] = ()) -> str:
    """Blank the values of these environment variables, and of any that is named like a secret."""
    for secret in keys_in_environment(variables):
        text = _blank_stump(text.replace(secret, "[key]"), secret)
    return text


def _blank_stump(text: str, secret: str) -> str:
    """Blank the first part of a secret at the end of a text that has been cut short."""
    start = text.rfind(secret[:_SHORTEST_SECRET])
    if start >= 0 and text.endswith("...") and secret.startswith(text[start:-3]):
        return f"{text[:start]}[key]..."
    return text
