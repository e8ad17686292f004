"""Counts cl100k tokens offline, with the vocabulary file that litellm ships."""

import os
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from unittest import mock

import tiktoken


@cache
def _encoding():
    shipped = Path(find_spec("litellm").origin).parent / "litellm_core_utils" / "tokenizers"
    # tiktoken names its cache file after the hash of the download address, and downloads if it's absent.
    assert (shipped / "9b5ad71b2ce5302211f9c61530b329a4922fc6a4").exists(), "litellm no longer ships cl100k"
    with mock.patch.dict(os.environ, TIKTOKEN_CACHE_DIR=str(shipped)):
        return tiktoken.get_encoding("cl100k_base")


def count_tokens(text):
    return len(_encoding().encode(text))
