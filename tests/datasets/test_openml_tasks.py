"""Against a server on loopback. Tasks, suites and splits are written here, in the form of OpenML's."""

import gzip
import hashlib
import json
import sys
from importlib.resources import files
from pathlib import Path
from urllib.parse import urlsplit
from xml.sax.saxutils import escape

import numpy as np
import pandas as pd
import pytest

import datascape
from datascape import DatascapeError, DatascapeWarning
from datascape.cli import main
from datascape.evaluation.protocols import Protocol

ROWS = np.arange(60)
ARFF = (
    "@relation shoots\n@attribute id numeric\n@attribute height numeric\n@attribute soil {sand,clay}\n"
    "@attribute kind {oak,ash}\n@data\n"
) + "".join(
    f"{row},{'?' if row == 7 else row % 2 * 5 + row % 7},{('sand', 'clay')[row % 3 == 0]},"
    f"{('oak', 'ash')[row % 2]}\n"
    for row in ROWS.tolist()
)
TWICE_THREE_FOLDS = {
    (repeat, fold): (ROWS[fold_of != fold], ROWS[fold_of == fold])
    for repeat, fold_of in enumerate([ROWS // 20, ROWS % 3])
    for fold in range(3)
}
# By task: its type, of which 1 is classification and 2 regression, and its splits.
TASKS = {
    1: (1, TWICE_THREE_FOLDS),
    2: (1, {(0, 0): (ROWS[:30], ROWS[40:])}),
    3: (2, TWICE_THREE_FOLDS),
    4: (1, {(0, 0): (ROWS, ROWS)}),
}


def xml(root, **children):
    return f'<oml:{root} xmlns:oml="http://openml.org/openml">{tags(**children)}</oml:{root}>'


def tags(raw="", **children):
    pairs = [(tag, each) for tag, value in children.items() for each in np.atleast_1d(value)]
    return "".join(f"<oml:{tag}>{value}</oml:{tag}>" for tag, value in pairs) + raw


def task_xml(number, kind, url, data_id=9, target="kind"):
    data = tags(data_set=tags(data_set_id=data_id, target_feature=target if kind == 1 else "height"))
    parameters = '<oml:parameter name="number_repeats"/><oml:parameter name="number_folds"/>'
    procedure = tags(parameters, id=1, type="crossvalidation", data_splits_url=f"{url}/splits/{number}")
    inputs = (
        f'<oml:input name="source_data">{data}</oml:input>'
        f'<oml:input name="estimation_procedure">{tags(estimation_procedure=procedure)}</oml:input>'
    )
    return xml("task", raw=inputs, task_id=number, task_type_id=kind, task_type="Supervised")


def splits_arff(splits):
    header = "@relation splits\n@attribute type {TRAIN,TEST}\n"
    header += "".join(f"@attribute {name} numeric\n" for name in ("rowid", "repeat", "fold"))
    return f"{header}@data\n" + "".join(
        f"{role},{row},{repeat},{fold}\n"
        for (repeat, fold), pair in splits.items()
        for role, rows in zip(("TRAIN", "TEST"), pair, strict=True)
        for row in rows
    )


def replies(url):
    columns = {"id": [], "height": [], "soil": ["sand", "clay"], "kind": ["oak", "ash"]}
    features = [
        tags(index=index, name=name, data_type="nominal" if values else "numeric", nominal_value=values)
        for index, (name, values) in enumerate(columns.items())
    ]
    about = {"id": 9, "name": "shoots", "version": 1, "format": "ARFF", "row_id_attribute": "id"}
    file = {"url": f"{url}/shoots.arff", "md5_checksum": hashlib.md5(ARFF.encode()).hexdigest()}
    study = {"id": 5, "name": "Trees", "description": "Trees", "status": "active", "creator": 1}
    study |= {"main_entity_type": "task", "creation_date": "2020-01-01T00:00:00"}
    return {
        "/api/study/trees": xml("study", **study, data=tags(data_id=9), tasks=tags(task_id=[1, 2, 3])),
        "/api/data/9": xml("data_set_description", **about, **file),
        "/api/data/features/9": xml("data_features", feature=features),
        "/shoots.arff": ARFF,
        **{f"/api/task/{number}": task_xml(number, kind, url) for number, (kind, _) in TASKS.items()},
        **{f"/splits/{number}": splits_arff(splits) for number, (_, splits) in TASKS.items()},
    }


@pytest.fixture
def host(server, tmp_path, monkeypatch):
    for variable in ("XDG_CONFIG_HOME", "XDG_CACHE_HOME"):
        monkeypatch.setenv(variable, str(tmp_path))
    config = pytest.importorskip("openml", reason="the extra openml is not installed").config
    monkeypatch.setattr(config, "server", f"{server.url}/api")
    monkeypatch.setattr(config, "apikey", "")
    config.set_root_cache_directory(tmp_path / "openml")
    server.replies = replies(server.url)

    def answer(path):
        reply = server.replies.get(urlsplit(path).path)
        body = (reply or xml("error", code=151, message="Unknown task")).encode()
        return 200 if reply else 412, body, len(body)

    server.answer = answer
    return server


def listed(splits):
    return {(split.repeat, split.fold): (list(split.train), list(split.test)) for split in splits}


@pytest.mark.parametrize("number", [1, 2])
def test_a_task_keeps_its_own_splits(host, number):
    (dataset,) = datascape.collection(f"openml:task/{number}")
    assert (dataset.name, list(dataset.X), list(dataset.nominal)) == ("shoots", ["height", "soil"], [0, 1])
    assert dataset.X["height"].isna().sum() == 1 and list(dataset.y[:2]) == ["oak", "ash"]
    expected = {key: tuple(map(list, pair)) for key, pair in TASKS[number][1].items()}
    assert listed(Protocol().splits(dataset, seed=3)) == expected


def recorded(data_id):
    """OpenML's description, features and ARFF file of a data set, as scikit-learn's wheel records them."""
    folder = files("sklearn") / "datasets/tests/data/openml" / f"id_{data_id}"
    if not folder.is_dir():
        pytest.skip("this scikit-learn carries no replies of OpenML")
    about, features, arff = (
        gzip.decompress(next(folder.glob(name)).read_bytes()).decode()
        for name in (f"*-jd-{data_id}.*", f"*-jdf-{data_id}.*", "*.arff.gz")
    )
    features = json.loads(features)["data_features"]["feature"]
    # The older recordings date from before the server listed each category.
    for feature, (_, kind) in zip(
        features, pytest.importorskip("arff").loads(arff)["attributes"], strict=True
    ):
        feature.setdefault("nominal_value", kind if isinstance(kind, list) else [])
    return json.loads(about)["data_set_description"], features, arff


def escaped(record):
    return {key: [*map(escape, np.atleast_1d(value))] for key, value in record.items()}


@pytest.mark.filterwarnings("ignore::datascape.DatascapeWarning")
@pytest.mark.parametrize(
    ("data_id", "rows"),
    [(2, 11), (62, 101), (292, 85), (1119, 10), (40945, 1309), (42585, 344)],
    ids=["empty columns", "ignored column", "sparse", "row ids", "strings", "gaps"],
)
def test_recorded_data_sets_arrive_as_described(host, data_id, rows):
    about, features, arff = recorded(data_id)
    about["url"], target = f"{host.url}/recorded.arff", about["default_target_attribute"]
    host.replies |= {
        "/api/task/8": task_xml(8, 1, host.url, data_id, target),
        "/splits/8": splits_arff({(0, 0): (range(5, rows), range(5))}),
        f"/api/data/{data_id}": xml("data_set_description", **escaped(about)),
        f"/api/data/features/{data_id}": xml("data_features", feature=[tags(**escaped(f)) for f in features]),
        "/recorded.arff": arff,
    }
    (dataset,) = datascape.collection("openml:task/8")
    marks = ("is_target", "is_ignore", "is_row_identifier")
    inputs = [each for each in features if all(each[mark] == "false" for mark in marks)]
    assert (dataset.name, len(dataset)) == (about["name"], rows)
    assert list(dataset.X) == [each["name"] for each in inputs]
    assert list(dataset.nominal) == [each["data_type"] != "numeric" for each in inputs]
    if rows > 100:  # the others were cut short when they were recorded
        assert list(dataset.X.isna().sum()) == [int(each["number_of_missing_values"]) for each in inputs]


def test_a_parquet_copy_is_typed_as_the_server_describes_it(host):
    end = "</oml:data_set_description>"
    copy = tags(parquet_url=f"{host.url}/datasets/9.pq")
    host.replies["/api/data/9"] = host.replies["/api/data/9"].replace(end, copy + end)
    cache = Path(sys.modules["openml"].config.get_cache_directory(), "datasets", "9")
    cache.mkdir(parents=True)
    rows = pd.DataFrame({"id": ROWS, "height": ROWS / 2, "soil": ROWS % 3, "kind": ROWS % 2 == 0})
    rows.to_parquet(cache / "dataset_9.pq")
    (dataset,) = datascape.collection("openml:task/1")
    assert (list(dataset.X), list(dataset.nominal), dataset.y.nunique()) == (["height", "soil"], [0, 1], 2)
    assert list(dataset.X["height"]) == list(rows["height"])


def test_a_sample_leaves_each_row_in_its_fold(host):
    dataset, protocol = datascape.collection("openml:task/1")[0], Protocol()
    rows = protocol.sample(dataset, 30, seed=0)
    splits = list(protocol.splits(protocol.capped(dataset, 30, seed=0)))
    assert len(splits) == 6
    for split in splits:
        assert set(rows[split.test]) == set(TWICE_THREE_FOLDS[split[:2]][1]) & set(rows)


def test_other_splits_are_cut_afresh(host):
    dataset = datascape.collection("openml:task/2")[0]
    assert [len(split.test) for split in Protocol().inner(dataset, ROWS[:30], seed=0)] == [10, 10, 10]
    assert [len(split.test) for split in Protocol(folds=2, forward=False).splits(dataset)] == [30, 30]
    assert [len(split.train) for split in Protocol(splitter=[(ROWS[:9], ROWS[9:])]).splits(dataset)] == [9]


def test_a_suite_gives_its_classification_tasks_and_fetches_rows_once(host):
    with pytest.warns(DatascapeWarning, match=r"not classification are left out \(3\)"):
        suite = datascape.collection("openml:trees")
    assert suite.families == {"shoots-1": "shoots", "shoots-2": "shoots"}
    assert not any("arff" in path for path in host.asked)
    assert [len(dataset) for dataset in suite] == [60, 60]
    assert sum("arff" in path for path in host.asked) == 1


def test_benchmark_fits_the_tasks_splits(host, tmp_path):
    command = ["benchmark", "NB", "--against", "LDA", "--on", "openml:task/1", "--jobs", "0"]
    assert not main([*command, "-o", str(tmp_path / "out")])
    scores = pd.read_parquet(tmp_path / "out" / "scores.parquet")
    assert set(zip(scores["repeat"], scores["fold"], strict=True)) == set(TWICE_THREE_FOLDS)


@pytest.mark.parametrize(
    ("address", "cause"),
    [
        ("openml:", "write openml:SUITE"),
        ("openml:task/iris", "write openml:SUITE"),
        ("openml:task/77", "openml:task/77: could not be fetched from OpenML: Unknown task"),
        ("openml:task/3", "holds no classification task"),
        ("openml:task/4", "uses a row twice"),
    ],
)
def test_a_wrong_address_names_the_cause(host, address, cause):
    with pytest.raises(DatascapeError, match=cause):
        list(datascape.collection(address))


@pytest.mark.parametrize(
    ("path", "reply", "cause"),
    [("/shoots.arff", ARFF[:-9], "Checksum"), ("/api/task/1", "Down for repairs", "could not be fetched")],
    ids=["cut", "no XML"],
)
def test_a_wrong_reply_is_refused(host, path, reply, cause):
    host.replies[path] = reply
    with pytest.raises(DatascapeError, match=cause):
        list(datascape.collection("openml:task/1"))


def test_without_the_package_the_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "openml", None)
    with pytest.raises(DatascapeError, match=r"datascape\[openml\]"):
        datascape.collection("openml:99")
