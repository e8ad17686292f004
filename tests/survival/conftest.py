import sys

import pytest

from tests.survival.processes import ray_folder

# These tests read process titles and set another process's limits.
collect_ignore_glob = [] if sys.platform == "linux" else ["test_*.py"]

pytest.register_assert_rewrite("tests.survival.campaign", "tests.survival.storm")


@pytest.fixture
def ray_logs(monkeypatch):
    with ray_folder() as folder:
        monkeypatch.setenv("RAY_TMPDIR", str(folder))
        yield folder
