import os
import signal

import pandas as pd
import pytest
from distributed import Client, LocalCluster

from datascape import DatascapeError
from datascape.datasets.seeds import draw_seed
from datascape.evaluation.engine import Engine
from datascape.evaluation.protocols import Protocol
from datascape.evaluation.validation import score_learners
from datascape.learners.naming import specify_all


class Killing(Engine):
    """It kills the busiest worker once two fits have ended."""

    def run(self, *arguments):
        for count, ended in enumerate(super().run(*arguments)):
            if count == 2:
                self.lost = self.kill()
            yield ended


def test_a_cluster_gives_the_same_scores_although_a_worker_is_killed():
    work = [draw_seed("wave", rows=300)], specify_all(["Bagging", "CART"]), Protocol(folds=20)
    place = {"host": "127.0.0.1", "dashboard_address": None, "silence_logs": 60}
    with LocalCluster(n_workers=2, threads_per_worker=1, **place) as cluster, Client(cluster) as client:

        def kill():
            address, tasks = max(client.processing().items(), key=lambda each: len(each[1]))
            os.kill(client.run(os.getpid)[address], signal.SIGKILL)
            return tasks

        with Killing(cluster.scheduler_address) as engine:
            engine.kill = kill
            scores = score_learners(engine, *work).scores
    assert engine.lost
    pd.testing.assert_frame_equal(scores, score_learners(Engine(0), *work).scores)


def test_an_address_without_a_cluster_is_named():
    with pytest.raises(DatascapeError, match="no Dask cluster at nonsense://"):
        Engine("nonsense://127.0.0.1:1")
