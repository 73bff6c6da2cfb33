"""Writing the contest's files: `public/` for entrants, and `answers/` for whoever runs it."""

import re
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from datascape._utils.errors import DatascapeError
from datascape._utils.files import write_text
from datascape.io.dataset import Dataset
from datascape.io.spreadsheet import csv_table
from datascape.io.writing import write
from datascape.thesis.contest._predictions import write_predictions
from datascape.thesis.contest.problems import COLLECTIONS, Contest

_OWN_FILE = re.compile(r"S\d-(\d+(-train|-test)?|key)\.(csv|arff)")
_INSTRUCTIONS = """\
How to enter

Every problem comes as CSV and as ARFF, with the same rows. The class is the last column: 1, 2, ...
"?" is a missing value, and v1, v2, ... are the values of a nominal attribute. Names, classes and
scales mean nothing from one problem to the next.

  S1          is labelled throughout. Develop on it; hand in nothing for it.
  S2, S3, S4  have two parts a problem. Learn from S2-001-train, and predict the class of each row
              of S2-001-test, where it is "?".
  S3          has a time limit: {seconds:,.10g} seconds for all its problems together, on one core.

Hand in one folder with a file for each problem, named after it: S2-001.csv, S2-002.csv, ...
It has a line for each row of the test file, in the same order. The header may be left out.

  class
  2
  1
  1

Your score on a collection is the mean of your accuracies on its problems. It is given only when
every file of that collection is there and sound.

Learn each problem from its own training file alone. Do not match its rows with those of other
problems or of outside data.
"""


def _write_both(dataset: Dataset, folder: Path) -> None:
    for suffix in ("csv", "arff"):
        write(dataset, folder / f"{dataset.name}.{suffix}")


def _publish(contest: Contest, collection: str, public: Path, answers: Path) -> None:
    ids = contest.ids(collection)
    for name, set_id in ids.items():
        if collection == "S1":
            _write_both(contest.whole(set_id, name), public)
            continue
        train, test = contest.parts(set_id, name)
        _write_both(train, public)
        _write_both(replace(test, y=test.y.where(np.zeros(len(test), dtype=bool))), public)
        write_predictions(test.y, answers / f"{name}.csv")
    key = pd.DataFrame(ids.items(), columns=["problem", "id"])
    write_text(csv_table(key), answers / f"{collection}-key.csv")


def publish(
    contest: Contest, folder: Path, collections: Iterable[str] = COLLECTIONS, overwrite: bool = False
) -> None:
    """Write the collections under `folder`. To overwrite removes their earlier files, and no others."""
    places = {name: (folder / "public" / name, folder / "answers" / name) for name in collections}
    readme, text = folder / "public" / "README.txt", _INSTRUCTIONS.format(seconds=contest.time_limit)
    try:
        found = (file for pair in places.values() for place in pair for file in sorted(place.glob("S*")))
        earlier = [file for file in found if _OWN_FILE.fullmatch(file.name)]
        if readme.exists() and readme.read_bytes() != text.encode():
            earlier.append(readme)
        if earlier and not overwrite:
            raise DatascapeError(f"{earlier[0]} exists; choose another folder, or pass --overwrite")
        for file in earlier:
            file.unlink()
    except OSError as error:
        raise DatascapeError(f"{error.filename}: cannot be replaced: {error.strerror}") from None
    for name, (public, answers) in places.items():
        _publish(contest, name, public, answers)
    write_text(text, readme)
