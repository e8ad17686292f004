"""One run on Ray meets every kind of interruption in mid-stop, and ends as if it had met none."""

import os
import signal

import psutil
import pytest

from tests.commands import arena, query
from tests.survival.campaign import Campaign
from tests.survival.processes import ENTRANT, LONG_TEST_SECONDS, WORKER, kill, start_run


def check_paused(driver, message):
    assert driver.finish() == 3, driver.output
    assert message in driver.output
    assert "The same command resumes" in driver.output
    assert "Traceback" not in driver.output


@pytest.mark.timeout(LONG_TEST_SECONDS)
def test_a_run_outlives_its_actors_its_driver_and_its_disk(tmp_path, ray_logs):
    with Campaign(tmp_path) as campaign:
        command = campaign.file, campaign.run

        # The class's setup waits to write to this pipe, so play can't begin however late a signal comes.
        os.mkfifo(unread := tmp_path / "unread")
        for number in signal.SIGINT, signal.SIGTERM:
            with start_run(*command, env={"HOSTS_FILE": unread}) as driver:
                driver.wait_for(lambda: len(driver.members()) > 1, "Ray began to start")
                driver.signal_group(number)
                check_paused(driver, "Interrupted")
        assert campaign.arrivals == []

        campaign.hold_at(2)
        with start_run(*command) as driver:
            campaign.wait_until_held(driver)
            second = arena("run", campaign.file, "--out", campaign.run)
            assert second.returncode == 2
            assert "Another process is playing" in second.stderr
            for repeats, title in enumerate([ENTRANT, WORKER], start=1):
                kill(*driver.find(title))
                campaign.hold_at(2 + repeats)
                campaign.wait_until_held(driver)
                assert campaign.repeats == repeats
            driver.signal_group(signal.SIGINT)
            check_paused(driver, "Interrupted")
        restarts = query(campaign.run, "SELECT entrant, count FROM incidents WHERE kind = 'restart'")
        assert sorted(restarts) == [("", 1), ("class", 1)]

        campaign.hold_at(5)
        with start_run(*command) as driver:
            campaign.wait_until_held(driver)
            driver.process.terminate()
            check_paused(driver, "Interrupted")

        campaign.hold_at(6, step=1)
        with start_run(*command) as driver:
            campaign.wait_until_held(driver)
            kill(driver.process)
            sent = len(campaign.arrivals)
            campaign.release()
            assert driver.finish() == -signal.SIGKILL
        assert len(campaign.arrivals) == sent

        campaign.hold_at(7, step=1)
        with start_run(*command) as driver:
            campaign.wait_until_held(driver)
            driver.process.rlimit(psutil.RLIMIT_FSIZE, (1, 1))
            sent = len(campaign.arrivals)
            campaign.release()
            check_paused(driver, "can't be stored")
        assert len(campaign.arrivals) == sent

        with start_run(*command) as driver:
            assert driver.finish() == 0, driver.output
        campaign.check_nothing_lost()
        assert campaign.repeats == 6


def test_an_actor_that_dies_while_it_waits_for_money_strands_none(tmp_path, ray_logs):
    # Each request reserves $600 of the $1,000, so one seat waits for as long as the other is held.
    with Campaign(tmp_path, entrants=("class", "model"), keys="max_tokens = 600_000") as campaign:
        # Past the first stop, since a death goes unnoticed until the worker has connected to that actor.
        campaign.hold_at(1, step=1)
        with start_run(campaign.file, campaign.run, env={"HOSTS_FILE": tmp_path / "hosts"}) as driver:
            (held,) = campaign.wait_until_held(driver)
            class_host = int((tmp_path / "hosts").read_text())
            actors = {
                "class" if actor.pid == class_host else "model": actor for actor in driver.find(ENTRANT)
            }
            (waiting,) = set(actors) - {held.entrant}
            kill(actors[waiting])
            restarts = "SELECT 1 FROM incidents WHERE kind = 'restart' AND entrant = ?"
            driver.wait_for(lambda: query(campaign.run, restarts, waiting), "the death was noticed")
            campaign.release()
            assert driver.finish() == 0, driver.output
        campaign.check_nothing_lost()
        assert campaign.repeats == 0
