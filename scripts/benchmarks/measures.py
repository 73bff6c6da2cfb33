"""All measures of a family, warm, beside problexity and pymfe on UCI problems."""

import argparse
import multiprocessing
import signal
import statistics
import sys
import time
import warnings
from multiprocessing.connection import Connection
from pathlib import Path

import numpy as np

import datascape
from datascape.datasets.catalogue import collection_entries
from datascape.datasets.retrieval import retrieve
from datascape.measures.inputs import attribute_table
from datascape.measures.registry import FAMILIES, parse_names
from datascape.measures.threads import usable_threads

ROOT = Path(__file__).resolve().parents[2]
SETS = ("pim", "tao", "yea.2c0", "spa", "wav21.2c0", "pbc.2c0")


def run_problexity(X: np.ndarray, y: np.ndarray, family: str) -> None:
    import problexity

    for name in parse_names(None, family):
        getattr(problexity, "clsCoef" if name == "ClsCoef" else name.lower())(X, y)


def run_pymfe(X: np.ndarray, y: np.ndarray, family: str) -> None:
    from pymfe.mfe import MFE

    names = ["cls_coef" if name == "ClsCoef" else name.lower() for name in parse_names(None, family)]
    MFE(groups=["complexity"], features=names, random_state=0).fit(X, y).extract()


PEERS = {"problexity": run_problexity, "pymfe": run_pymfe}


def _time_peer(peer: str, X: np.ndarray, y: np.ndarray, family: str, pipe: Connection) -> None:
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())  # so that a peer that is stopped cleans up
    warnings.simplefilter("ignore")
    few = np.concatenate([np.flatnonzero(y == label)[:30] for label in (0, 1)])
    PEERS[peer](X[few], y[few], family)
    pipe.send("warm")
    start = time.perf_counter()
    PEERS[peer](X, y, family)
    pipe.send(time.perf_counter() - start)


def time_peer(peer: str, X: np.ndarray, y: np.ndarray, family: str, patience: float) -> float:
    """Seconds for one warm run in a process of its own, or `patience` if it takes longer."""
    context = multiprocessing.get_context("spawn")
    receiver, sender = context.Pipe(duplex=False)
    process = context.Process(target=_time_peer, args=(peer, X, y, family, sender))
    process.start()
    sender.close()
    try:
        receiver.recv()
        if not receiver.poll(patience):
            return patience
        seconds = receiver.recv()
        process.join(10)
        return seconds
    finally:
        process.terminate()
        process.join()


def time_ours(X: np.ndarray, y: np.ndarray, family: str, threads: int) -> float:
    datascape.measure(X, y, family=family, threads=threads)
    times = []
    for _ in range(9):
        start = time.perf_counter()
        datascape.measure(X, y, family=family, threads=threads)
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--mirror", help="a folder or URL that holds uci/NAME.dat")
    parser.add_argument("--patience", type=float, default=40, help="seconds after which a peer is stopped")
    parser.add_argument("--family", choices=FAMILIES, default="thesis")
    parser.add_argument("--peers", nargs="+", choices=PEERS, default=list(PEERS))
    parser.add_argument("--sets", nargs="+", default=SETS)
    parser.add_argument(
        "--rows", nargs=2, type=int, metavar=("FROM", "TO"), help="every set of this size instead"
    )
    arguments = parser.parse_args()
    warnings.simplefilter("ignore", datascape.DatascapeWarning)
    catalogue, cores = collection_entries("dcol", ROOT / "config" / "datasets.tsv"), usable_threads()

    print(
        f"| Data set | Rows × attributes | {' (s) | '.join(arguments.peers)} (s) | datascape, 1 thread (ms) "
        f"| {cores} threads (ms) | Speed-up, 1 thread | {cores} threads |"
    )
    print("|---|" + "---:|" * (5 + len(arguments.peers)))
    speedups = []
    for name in catalogue if arguments.rows else arguments.sets:
        dataset = retrieve(catalogue[name], ROOT / "results" / ".downloads", arguments.mirror)
        if arguments.rows and not arguments.rows[0] <= len(dataset) <= arguments.rows[1]:
            continue
        print(f"timing {name}", file=sys.stderr)
        # The peers take only numbers, so all get nominal values as codes and gaps as zeros.
        X, y = np.nan_to_num(attribute_table(dataset)[0].T.copy()), dataset.y.cat.codes.to_numpy(np.int64)
        peers = [time_peer(peer, X, y, arguments.family, arguments.patience) for peer in arguments.peers]
        ours = np.array([time_ours(X, y, arguments.family, threads) for threads in (1, cores)])
        speedups.append(min(peers) / ours)
        cells = [name, f"{len(y):,} × {X.shape[1]}"]
        cells += [
            f"over {seconds:g}" if seconds == arguments.patience else f"{seconds:.2f}" for seconds in peers
        ]
        cells += [f"{1000 * seconds:.1f}" for seconds in ours] + [f"{ratio:,.0f}×" for ratio in speedups[-1]]
        print(f"| {' | '.join(cells)} |", flush=True)
    one, every = np.exp(np.log(speedups).mean(axis=0))
    print(f"| Geometric mean |{' |' * (3 + len(arguments.peers))} {one:,.0f}× | {every:,.0f}× |")


if __name__ == "__main__":
    main()
