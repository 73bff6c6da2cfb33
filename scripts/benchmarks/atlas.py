"""The atlas's leaderboard beside bencheval's, and a cheap learner's whole report: scripts/benchmark atlas"""

import subprocess
import sys
import time
from tempfile import TemporaryDirectory

from bencheval.evaluator import BenchmarkEvaluator

import datascape


def seconds(*arguments: str) -> float:
    with TemporaryDirectory() as folder:
        command = [
            sys.executable,
            "-m",
            "datascape",
            "benchmark",
            "sklearn.dummy:DummyClassifier",
            *arguments,
        ]
        start = time.perf_counter()
        subprocess.run([*command, "-o", folder], check=True, capture_output=True)
        return time.perf_counter() - start


def main() -> None:
    for metric, best in (("accuracy", 1), ("log_loss", 0)):
        atlas = datascape.atlas(metric=metric)
        errors = (best - atlas.fits.means(metric)).abs().round(12).rename_axis(index="task", columns="method")
        table = errors.stack().rename("metric_error").reset_index().assign(time_train_s=1.0, time_infer_s=1.0)
        theirs = BenchmarkEvaluator().leaderboard(
            table, elo_kwargs={"calibration_framework": "RF", "calibration_elo": 1000, "BOOTSTRAP_ROUNDS": 1}
        )
        names = ["elo", "rank", "improvability"]
        apart = (atlas.leaderboard[names] - theirs[names]).abs().max()
        print(f"By {metric}, the largest differences from bencheval: {apart.to_dict()}")
    stored = min(seconds() for _ in range(3))
    rivals = "--against", "Logistic,kNN,RBFSVM,CART,RF,ExtraTrees,HistGB,NeuralNet"
    fitted = seconds("--on", "packaged", "--refit", *rivals)
    print(f"The whole report on core: {stored:.1f} s; with eight rivals fitted on packaged: {fitted:.1f} s")


if __name__ == "__main__":
    main()
