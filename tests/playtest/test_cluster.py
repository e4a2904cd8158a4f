import os
import socket
import sys
from contextlib import contextmanager
from functools import partial
from itertools import count
from types import SimpleNamespace

import pytest
from playtest_kit import as_json, etch, leap, prose

from etchdsl.bots.batches import job_for, play
from etchdsl.game import load
from etchdsl.playtest import cluster, progress
from etchdsl.playtest.workers import Workers, open_workers

distributed = pytest.importorskip("distributed")


@pytest.fixture(scope="module")
def address():
    settings = {"host": "127.0.0.1", "dashboard_address": None, "silence_logs": 50}
    quiet = {"scheduler_kwargs": {"dashboard_address": "127.0.0.1:0"}}
    with distributed.LocalCluster(n_workers=2, threads_per_worker=1, **settings, **quiet) as running:
        yield running.scheduler_address


def test_workers_without_the_files_give_the_local_results_even_if_one_dies(address, tmp_path):
    job = job_for(load(leap(tmp_path / "game")))
    for file in (tmp_path / "game").iterdir():
        file.unlink()

    def winners(death, batch):
        if batch.first <= 300 < batch.first + batch.games and not death.exists():
            death.touch()
            os._exit(1)
        return list(batch.winners)

    with open_workers(1, cluster=address) as far:
        found = [each for part in far.play(job, 3000, partial(winners, tmp_path / "died")) for each in part]
    assert (tmp_path / "died").exists()
    assert found == list(play(job, 0, 3000).winners)


def test_the_commands_give_the_same_on_a_cluster(address, tmp_path):
    game, few = leap(tmp_path), ("--bot", "random", "--games", 500)
    for words in (("compare", game, "--set", "wall.gap=10"), ("sweep", game, "--vary", "shoes=0,3")):
        assert as_json(*words, *few, "--cluster", address) == as_json(*words, *few)
    far, near = (as_json("simulate", game, *few, *more) for more in (["--cluster", address], []))
    assert far["seats"] == near["seats"]


def test_a_worker_with_other_code_is_refused(address, monkeypatch):
    monkeypatch.setattr(cluster, "fingerprint", lambda: "another")
    assert "another version of Etch" in prose(etch("simulate", "kuhn", "--cluster", address, status=2))


def test_an_address_where_nothing_answers_is_explained(monkeypatch):
    monkeypatch.setattr(cluster, "WAIT_SECONDS", 0.2)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{closed.getsockname()[1]}"
        assert "no Dask scheduler answers" in prose(etch("simulate", "kuhn", "--cluster", address, status=2))


@pytest.mark.parametrize("address", ["", "127.0.0.1", "tcp://127.0.0.1:port", "http://127.0.0.1:0"])
def test_a_misspelt_address_is_explained(address):
    assert "such as tcp://" in prose(etch("simulate", "kuhn", "--cluster", address, status=2))


def test_without_dask_it_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    assert "dask[distributed]" in prose(etch("simulate", "kuhn", "--cluster", "anywhere", status=2))


@pytest.fixture
def stuck(monkeypatch):
    """A cluster whose only worker has gone by the time of the first batch."""
    settings = {"host": "127.0.0.1", "protocol": "tcp", "dashboard_address": "127.0.0.1:0", "silence_logs": 50}
    with distributed.LocalCluster(n_workers=1, threads_per_worker=1, processes=False, **settings) as running:

        def leave(*_):
            running.scale(0)
            running.sync(running._correct_state)

        monkeypatch.setattr(Workers, "prepare", leave)
        yield running.scheduler_address


def test_a_run_ends_when_its_last_worker_has_gone(stuck, monkeypatch):
    monkeypatch.setattr(cluster, "time", SimpleNamespace(monotonic=count(1, 10).__next__))
    assert "last worker has gone" in prose(etch("simulate", "kuhn", "--cluster", stuck, status=2))


def test_the_first_ctrl_c_ends_the_wait(stuck, monkeypatch):
    @contextmanager
    def pressed(save):
        yield SimpleNamespace(is_set=lambda: True)

    monkeypatch.setattr(progress, "stop_requests", pressed)
    etch("simulate", "kuhn", "--cluster", stuck, status=130)
