"""OpenML's classification tasks, with their own splits, through the `openml` package."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any
from xml.parsers.expat import ExpatError

import numpy as np

from datascape._utils.errors import DatascapeError
from datascape._utils.messages import listing, warn
from datascape.io.dataset import TEST, TRAIN, Dataset, as_dataset
from datascape.io.reading import read_table

PREFIX = "openml:"


def classification_tasks(address: str) -> tuple[dict[str, Any], dict[str, str]]:
    """By name, the tasks of "openml:SUITE" or "openml:task/ID", and their families. No rows are fetched."""
    if not (parts := re.fullmatch(rf"{PREFIX}(?:task/(\d+)|(\w[\w.-]*))", address)):
        raise DatascapeError(f"{address!r}: write openml:SUITE, with its id or alias, or openml:task/ID")
    with _asking(address) as openml:
        numbers = [int(parts[1])] if parts[1] else openml.study.get_suite(parts[2]).tasks or []
        tasks = [openml.tasks.get_task(number) for number in numbers]
        named = {
            task.task_id: (task, task.get_dataset().name)
            for task in tasks
            if task.task_type_id == openml.tasks.TaskType.SUPERVISED_CLASSIFICATION
        }
    if not named:
        raise DatascapeError(f"{address} holds no classification task")
    if others := [str(number) for number in numbers if number not in named]:
        warn(f"{address}: tasks that are not classification are left out ({listing(others)})")
    counts = Counter(family for _, family in named.values())
    chosen, families = {}, {}
    for number, (task, family) in named.items():
        name = family if counts[family] == 1 else f"{family}-{number}"
        chosen[name], families[name] = task, family
    return chosen, families


def task_dataset(task: Any, name: str) -> Dataset:
    """The task's rows that have a class, less the columns that OpenML marks as ids or to be ignored."""
    with _asking(f"{PREFIX}task/{task.task_id}") as openml:
        data = openml.datasets.get_dataset(task.dataset_id, download_data=True)
        # The package's own reader fails on sparse files under pandas 3.
        table = read_table(data.parquet_file or data.data_file)
        nominal = {each.name for each in data.features.values() if each.data_type in ("nominal", "string")}
        table = table.astype({column: "category" for column in table if column in nominal})
        unused = [task.target_name, data.row_id_attribute, *(data.ignore_attribute or ())]
        X, y = table.drop(columns=unused, errors="ignore"), table[task.target_name]
        repeats, folds, _ = task.get_split_dimensions()
        splits = np.zeros((len(y), repeats, folds), np.int8)
        for repeat, fold in np.ndindex(repeats, folds):
            train, test = task.get_train_test_split_indices(fold=fold, repeat=repeat)
            splits[train, repeat, fold], splits[test, repeat, fold] = TRAIN, TEST
            if np.count_nonzero(splits[:, repeat, fold]) < len(train) + len(test):
                raise DatascapeError(f"{name}: a split of task {task.task_id} uses a row twice")
    labelled = y.notna().to_numpy()
    dataset = as_dataset(X[labelled], y[labelled], name, independent=True, screen=False)
    return replace(dataset, splits=splits[labelled])


@contextmanager
def _asking(address: str) -> Iterator[Any]:
    """The `openml` package, whose failures become one line."""
    try:
        import openml
    except ImportError:
        raise DatascapeError(f"{address} needs the openml package; install datascape[openml]") from None
    try:
        yield openml
    except DatascapeError:
        raise
    except (openml.exceptions.PyOpenMLError, OSError, ValueError, NotImplementedError, ExpatError) as error:
        cause = str(getattr(error, "message", None) or error).strip().partition("\n")[0]
        # A failed request is quoted with its address, which may hold the user's key.
        cause = re.sub(r"api_key=\w+", "api_key=…", cause)
        raise DatascapeError(f"{address}: could not be fetched from OpenML: {cause}") from None
