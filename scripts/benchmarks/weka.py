"""Our eight learners against Weka's, run as a black box on identical folds.

Needs a JDK and weka.jar (Debian: default-jdk-headless and weka). Weka's predictions are kept on
disk, so an interrupted run resumes and a second one needs no Java.
"""

import argparse
import hashlib
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
import platformdirs
from launch import launch
from threadpoolctl import threadpool_limits

from datascape import DatascapeError, Dataset
from datascape._utils.checksums import file_checksum
from datascape._utils.files import atomic_write
from datascape._utils.streams import derive_seed
from datascape.datasets.catalogue import collection_entries
from datascape.datasets.retrieval import retrieve
from datascape.evaluation.fits import FitSpec
from datascape.evaluation.protocols import Protocol
from datascape.learners.fitting import Detail
from datascape.learners.folds import Fold
from datascape.learners.registry import LearnerSpec
from datascape.learners.table import EncodedTable, encode

CATALOGUE = Path(__file__).resolve().parents[2] / "config" / "datasets.tsv"
COMMANDS = {
    "C4.5": ("trees.J48",),
    "PART": ("rules.PART",),
    "IB3": ("lazy.IBk", "-K", "3"),
    "IBk": ("lazy.IBk",),
    "NB": ("bayes.NaiveBayes",),
    "WekaRF": ("trees.RandomForest",),
    "RT": ("trees.RandomTree",),
    "SMO": ("functions.SMO",),
}

# Runs a command line per line of input, which saves starting a JVM for each of thousands of fits.
DRIVER = """
public class Driver {
    public static void main(String[] unused) throws Exception {
        var input = new java.util.Scanner(System.in);
        while (input.hasNextLine()) {
            String[] words = input.nextLine().split(" ");
            Object options = java.util.Arrays.copyOfRange(words, 1, words.length);
            Class.forName(words[0]).getMethod("main", String[].class).invoke(null, options);
            System.out.println("\\nEND");
        }
    }
}
"""


class Weka:
    """Weka's predictions, from the cache or else from one long-lived JVM."""

    def __init__(self, jar: Path, cache: Path, scratch: Path) -> None:
        if not jar.is_file():
            raise DatascapeError(f"{jar}: not found; install Weka or give --jar")
        self.jar, self.cache, self.scratch = jar.resolve(), cache / file_checksum(jar)[:16], scratch
        self.process: subprocess.Popen[str] | None = None

    def predict(self, learner: str, train: str, test: str) -> np.ndarray:
        """The class codes that Weka gives the test rows. Both parts are ARFF text."""
        kind, *options = COMMANDS[learner]
        command = " ".join([f"weka.classifiers.{kind}", *options, "-t train.arff -T test.arff -p 0"])
        kept = self.cache / hashlib.sha256((command + train + test).encode()).hexdigest()
        if not kept.exists():
            (self.scratch / "train.arff").write_text(train)
            (self.scratch / "test.arff").write_text(test)
            # A prediction reads "7  1:c0  2:c1  +  0.9": row, actual class, predicted class, ...
            fields = [line.split() for line in self._run(command)]
            codes = [int(row[2].partition(":")[0]) - 1 for row in fields if row and row[0].isdigit()]
            if not codes:
                raise DatascapeError(f"{command}: Weka predicted nothing")
            with atomic_write(kept) as path:
                path.write_text(" ".join(map(str, codes)))
        return np.array(kept.read_text().split(), dtype=np.int64)

    def _run(self, command: str) -> Iterator[str]:
        if self.process is None:
            if not shutil.which("java"):
                raise DatascapeError("java: not found; install a JDK")
            (self.scratch / "Driver.java").write_text(DRIVER)
            java = ["java", "-XX:+UseSerialGC", "-cp", str(self.jar), "Driver.java"]
            pipe = subprocess.PIPE
            self.process = subprocess.Popen(java, stdin=pipe, stdout=pipe, text=True, cwd=self.scratch)
        print(command, file=self.process.stdin, flush=True)
        for line in self.process.stdout:
            if line.strip() == "END":
                return
            yield line
        raise DatascapeError(f"{command}: Java stopped early")

    def close(self) -> None:
        if self.process is not None:
            self.process.communicate()


def arff(table: EncodedTable) -> str:
    """The table under plain names, so that no quoting rule can come between the two programs."""

    def choices(prefix: str, count: int) -> str:
        return "{" + ",".join(f"{prefix}{code}" for code in range(count)) + "}"

    lines, cells = ["@relation fold"], []
    for position, (values, levels) in enumerate(zip(table.columns.tolist(), table.levels, strict=True)):
        lines.append(f"@attribute a{position} {choices('v', levels) if levels else 'numeric'}")
        cells.append(
            ["?" if value != value else f"v{value:.0f}" if levels else repr(value) for value in values]
        )
    cells.append([f"c{code}" for code in table.classes])
    lines += [f"@attribute class {choices('c', table.n_classes)}", "@data"]
    return "\n".join([*lines, *map(",".join, zip(*cells, strict=True)), ""])


def compare(dataset: Dataset, names: list[str], weka: Weka) -> pd.DataFrame:
    """For each learner, the percentages of test rows that agree, and that each side gets right."""
    table, rows = encode(dataset), []
    learners = {name: FitSpec(LearnerSpec.from_config(name), published=True) for name in names}
    for split in Protocol(by_name=True).splits(dataset):
        fold = Fold(table, split.train, split.test)
        train, test, truth = arff(fold.train), arff(fold.test), fold.test.classes
        for name, learner in learners.items():
            seed = derive_seed(0, "fit", dataset.name, name, split.repeat, split.fold)
            ours = learner.fit(fold, seed).predict(Detail.CLASSES).classes
            theirs = weka.predict(name, train, test)
            rows.append((name, (ours == theirs).sum(), (ours == truth).sum(), (theirs == truth).sum()))
    counts = pd.DataFrame(rows, columns=["learner", "agree", "ours", "weka"]).groupby("learner").sum()
    return (100 * counts / len(dataset)).reset_index().assign(dataset=dataset.name)


def report(results: pd.DataFrame, names: list[str]) -> None:
    print(f"Ten folds of {results['dataset'].nunique()} data sets; percentages are means over the sets.\n")
    print("| Learner | Same prediction | Identical sets | Accuracy | Weka's | Difference | Widest |")
    print("|---|--:|--:|--:|--:|--:|---|")
    for name in names:
        own = results[results["learner"] == name].set_index("dataset")
        leads = own["ours"] - own["weka"]
        widest, identical = leads.abs().idxmax(), (own["agree"] == 100).sum()
        print(
            f"| {name} | {own['agree'].mean():.2f} | {identical} | {own['ours'].mean():.2f} "
            f"| {own['weka'].mean():.2f} | {leads.mean():+.2f} | {leads[widest]:+.1f} (`{widest}`) |"
        )


def main() -> None:
    cache = platformdirs.user_cache_path("datascape")
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--mirror", help="a folder or URL that replaces the hosts of the UCI files")
    parser.add_argument("--jar", type=Path, default=Path("/usr/share/java/weka.jar"))
    parser.add_argument("--cache", type=Path, default=cache, help="where downloads and predictions are kept")
    parser.add_argument("--learners", nargs="+", choices=list(COMMANDS), default=list(COMMANDS))
    parser.add_argument("--max-rows", type=int, default=5000, help="leave out larger data sets")
    parser.add_argument("--details", type=Path, help="write a CSV with a row per data set and learner")
    args = parser.parse_args()

    results = []
    with tempfile.TemporaryDirectory() as scratch, threadpool_limits(1):
        weka = Weka(args.jar, args.cache / "weka", Path(scratch))
        try:
            for entry in collection_entries("dcol", CATALOGUE).values():
                dataset = retrieve(entry, args.cache / "downloads", args.mirror)
                if len(dataset) <= args.max_rows:
                    print(dataset.name, file=sys.stderr)
                    results.append(compare(dataset, args.learners, weka))
        finally:
            weka.close()
    if not results:
        raise DatascapeError(f"no data set has at most {args.max_rows} rows")
    report(pd.concat(results), args.learners)
    if args.details:
        with atomic_write(args.details) as path:
            pd.concat(results).to_csv(path, index=False)


if __name__ == "__main__":
    launch(main)
