"""A disk that is really full: a small tmpfs in a mount namespace of the test's own."""

import errno
import shutil
import subprocess
from pathlib import Path

import pytest

from tests.commands import ARENA
from tests.survival.campaign import Campaign
from tests.survival.processes import Session

MOUNT = ["unshare", "--map-root-user", "--mount", "sh", "-c"]


def can_mount():
    tools = shutil.which("unshare") and shutil.which("nsenter")
    return tools and subprocess.run([*MOUNT, "mount -t tmpfs none /tmp"], capture_output=True).returncode == 0


def fill(path):
    with pytest.raises(OSError, match=f"Errno {errno.ENOSPC}"):
        path.write_bytes(bytes(17 * 2**20))


@pytest.mark.skipif(not can_mount(), reason="needs Linux mount namespaces, unshare and nsenter")
def test_a_full_disk_pauses_a_new_a_playing_and_a_resumed_run(tmp_path):
    disk = tmp_path / "disk"
    disk.mkdir()
    with (
        Campaign(tmp_path) as campaign,
        Session(*MOUNT, 'mount -t tmpfs -o size=16m none "$0" && echo mounted && cat', disk) as namespace,
    ):
        namespace.wait_for(lambda: "mounted" in namespace.output, "the disk was mounted")
        inside = ["nsenter", "--target", namespace.process.pid, "--user", "--mount", "--preserve-credentials"]
        command = [*inside, ARENA, "run", campaign.file, "--out", disk / "run", "--backend", "local"]
        seen_from_here = Path(f"/proc/{namespace.process.pid}/root{disk}")
        ballast = seen_from_here / "ballast"

        def check_paused(driver):
            sent = len(campaign.arrivals)
            campaign.release()
            assert driver.finish() == 3, driver.output
            assert "free some space" in driver.output
            assert "Traceback" not in driver.output
            assert len(campaign.arrivals) == sent

        fill(ballast)
        with Session(*command) as driver:
            check_paused(driver)

        # Room for the database's first pages, but not for all its tables.
        with ballast.open("r+b") as file:
            file.truncate(ballast.stat().st_size - 48 * 1024)
        with Session(*command) as driver:
            check_paused(driver)

        ballast.unlink()
        campaign.hold_at(2)
        with Session(*command) as driver:
            campaign.wait_until_held(driver)
            fill(ballast)
            check_paused(driver)

        fill(seen_from_here / "more ballast")
        with Session(*command) as driver:
            check_paused(driver)

        ballast.unlink()
        with Session(*command) as driver:
            assert driver.finish() == 0, driver.output
        campaign.check_nothing_lost(shutil.copytree(seen_from_here / "run", campaign.run))
        assert campaign.repeats == 1
