"""What a sketch draws must give the value that it prints. The checks use the stored table alone."""

import numpy as np
import pytest
from figure_checks import exhibits_in
from scipy.sparse.csgraph import minimum_spanning_tree
from scipy.spatial.distance import cdist
from sklearn.svm import SVC

from datascape import measure
from datascape.thesis.concepts import WANTED_N1
from datascape.thesis.storage import load, store
from datascape.thesis.tabulating import tabulate


@pytest.fixture(scope="module", params=[0, 1])
def panels(request, tmp_path_factory):
    tables = tabulate(exhibits_in("concepts")[0], random_state=request.param)
    paths = [tmp_path_factory.mktemp("sketches") / f"{name}.csv" for name in tables]
    store(tables, paths)
    return {path.stem: [panel for _, panel in load(path).groupby("panel", sort=False)] for path in paths}


def part(panel, *names):
    return panel[panel["part"].isin(names)]


def places(marks, columns=("x", "y")):
    return marks[list(columns)].dropna(axis=1).to_numpy()


def spots(marks, columns=("x", "y")):
    return set(map(tuple, places(marks, columns)))


def printed(panel, name):
    return pytest.approx(panel.loc[panel["measure"] == name, "value"].item(), abs=1e-7)


def outside(panel):
    interval, rows = part(panel, "interval").iloc[0], part(panel, "row")
    axis = "x" if interval["x2"] >= 0 else "y"
    return rows[~rows[axis].between(interval[axis], interval[f"{axis}2"])]


@pytest.mark.parametrize("name", ["fig-3-1", "fig-3-2", "fig-6-5"])
def test_the_printed_values_are_those_of_the_rows_drawn(panels, name):
    for panel in panels[name]:
        rows, names = part(panel, "row"), list(part(panel, "value")["measure"])
        assert names
        for measured, value in measure(places(rows), rows["class"], names, preset="thesis").items():
            assert value == printed(panel, measured)


def test_the_interval_gives_f2_and_f3(panels):
    (panel,) = panels["fig-3-3"]
    interval, rows = part(panel, "interval").iloc[0], part(panel, "row")
    assert (interval["x2"] - interval["x"]) / np.ptp(rows["x"]) == printed(panel, "F2")
    assert len(outside(panel)) / len(rows) == printed(panel, "F3")


def test_the_two_intervals_give_f3_and_f4(panels):
    before, after = panels["fig-3-4"]
    rows = len(part(before, "row"))
    assert spots(outside(before)) == spots(part(after, "ghost"))
    assert spots(part(after, "row")) - spots(outside(after)) == spots(part(after, "ring"))
    assert len(outside(before)) / rows == printed(before, "F3")
    assert 1 - len(part(after, "ring")) / rows == printed(after, "F4")


def test_the_edges_are_a_minimum_spanning_tree_whose_red_ends_give_n1(panels):
    (panel,) = panels["fig-3-5"]
    rows, edges, red = part(panel, "row"), part(panel, "edge", "crossing"), part(panel, "crossing")
    lengths = np.hypot(edges["x"] - edges["x2"], edges["y"] - edges["y2"])
    assert len(edges) == len(rows) - 1
    assert lengths.sum() == pytest.approx(minimum_spanning_tree(cdist(places(rows), places(rows))).sum())
    classes = rows.set_index(["x", "y"])["class"]
    for edge in edges.itertuples():
        assert (classes[edge.x, edge.y] != classes[edge.x2, edge.y2]) == (edge.part == "crossing")
    touched = spots(red) | spots(red, ("x2", "y2"))
    assert touched == spots(part(panel, "ring"))
    assert len(touched) / len(rows) == printed(panel, "N1")


def test_the_line_is_the_svms_and_its_errors_give_l2_and_l3(panels):
    original = part(panels["fig-3-6"][0], "row")
    svm = SVC(kernel="linear", C=0.05, tol=1e-9).fit(places(original), original["class"])
    for panel, name, times in zip(panels["fig-3-6"], ("L2", "L3"), (1, 2), strict=True):
        start, end = places(part(panel, "plane"), ("x", "y", "x2", "y2")).reshape(2, 2)
        assert svm.decision_function([start, end]) == pytest.approx([0, 0], abs=1e-5)
        rows = part(panel, "row")
        (dx, dy), (x, y) = end - start, (places(rows) - start).T
        wrong = rows[(dx * y - dy * x > 0) != (rows["class"] == "black")]
        assert len(rows) == times * len(original)
        assert spots(wrong) == spots(part(panel, "ring"))
        assert len(wrong) / len(rows) == printed(panel, name)


def test_the_spheres_hold_no_enemy_and_those_inside_no_other_give_t1(panels):
    before, after = panels["fig-3-7"]
    spheres = part(before, "sphere")
    radii, classes = spheres["radius"].to_numpy(), spheres["class"].to_numpy()
    distances, friends = cdist(places(spheres), places(spheres)), classes[:, None] == classes
    assert (distances > radii)[~friends].all()
    inside = (friends & (distances + radii[:, None] < radii)).any(axis=1)
    assert inside.any()
    assert spots(spheres[~inside]) == spots(part(after, "sphere"))
    assert np.mean(~inside) == printed(after, "T1")


def test_labelling_changes_only_the_ringed_classes_and_selection_only_drops_rows(panels):
    seed, relabelled, selected = panels["fig-6-5"]
    before, after = part(seed, "row"), part(relabelled, "row")
    assert np.array_equal(places(before), places(after))
    changed = before["class"].to_numpy() != after["class"].to_numpy()
    assert spots(before[changed]) == spots(part(relabelled, "ring")) != set()
    columns = ("x", "y", "class")
    assert spots(part(selected, "row", "ghost"), columns) == spots(before, columns)
    for panel in (relabelled, selected):
        assert part(panel, "value")["value"].item() == pytest.approx(WANTED_N1, abs=0.01)
