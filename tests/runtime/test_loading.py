import pickle
import shutil
import subprocess
import sys

import pytest

from arena.agents import Agent
from arena.agents.host.loading import find_class

AGENT = """
from arena.agents import Agent
import tactics_book

class Mine(Agent):
    async def play(self, turn): ...

    @staticmethod
    def favourite():
        from club_lib.moods import MOOD
        return f"{tactics_book.FORMATION} {MOOD}"
"""


@pytest.mark.parametrize("reference", ["my_side.py:Mine", "my_side:Mine"])
def test_a_class_travels_with_the_files_it_imports_and_no_others(tmp_path, reference):
    home = tmp_path / "home"
    (home / "club_lib").mkdir(parents=True)
    files = {
        "my_side.py": AGENT,
        "tactics_book.py": "FORMATION = '4-4-2'",
        "club_lib/__init__.py": "",
        "club_lib/moods.py": "from . import words\nMOOD = words.BOLD",
        "club_lib/words.py": "BOLD = 'bold'",
    }
    for name, text in (files | {"private.py": "KEY = 'secret'", ".env": "KEY=secret"}).items():
        (home / name).write_text(text)
    source = find_class(Agent, reference, home)
    assert set(source.files) == set(files)

    shutil.rmtree(home)
    load = "import pickle, sys; print(pickle.load(sys.stdin.buffer).load().favourite())"
    elsewhere = subprocess.run([sys.executable, "-c", load], input=pickle.dumps(source), capture_output=True)
    assert elsewhere.stdout == b"4-4-2 bold\n", elsewhere.stderr
