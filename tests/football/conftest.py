import pytest

from tests.football.bench import Bench


@pytest.fixture
def bench():
    return Bench.drafted()
