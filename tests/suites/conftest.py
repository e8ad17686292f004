import pytest

from tests.suites.small import anchor, bench, player


@pytest.fixture(scope="session")
def played(tmp_path_factory):
    """A finished run of the small suite, with its table. Copy the folder to change it."""
    folder = tmp_path_factory.mktemp("suite")
    table = bench(
        folder,
        *map(anchor, ("random", "best", "idle")),
        player("twin"),
        player("haggler", planning=0.0, deception=0.5),
        player("pushover", dealing=0.2),
    )
    return folder / "run", table
