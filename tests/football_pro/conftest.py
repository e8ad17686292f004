import pytest

from arena.engine.football import FOOTBALL_PRO
from tests.football.bench import Bench


@pytest.fixture
def bench():
    return Bench.drafted(game=FOOTBALL_PRO)
