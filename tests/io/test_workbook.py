import shutil
from pathlib import Path

import numpy as np
import openpyxl
import pytest

from datascape import DatascapeError, DatascapeWarning, read
from datascape.cli import main
from datascape.io.folders import data_files
from datascape.io.reading import read_table

pytestmark = pytest.mark.filterwarnings("error::datascape.DatascapeWarning")

SAMPLES = Path(__file__).parent / "samples"


@pytest.mark.parametrize("suffix", ["xlsx", "xls", "ods"])
def test_every_kind_of_workbook(suffix):
    path = SAMPLES / f"visits.{suffix}"
    with pytest.raises(DatascapeError, match="choose one of 'Spring', 'Autumn' with --sheet"):
        read(path)
    with pytest.warns(DatascapeWarning, match="'day' holds dates"):
        spring = read(path, sheet="spring")
    assert (spring.name, spring.nominal.tolist(), spring.y.tolist()) == (
        "visits",
        [False, True],
        list("1212"),
    )
    np.testing.assert_array_equal(spring.X["weight"], [1.234, 2.5, np.nan, 1000])
    assert np.diff(read(path, sheet="2", keep="day").X["day"]).tolist() == [86400] * 3
    assert len(read(path, sheet=1, ignore="day", lines="4-6")) == 2
    assert read_table(path, sheet="Autumn", decimal=",")["size"].tolist() == [3.125, 1.375, 2.625]


def test_refusals_name_their_cause():
    with pytest.raises(DatascapeError, match="no sheet 'Winter'; its sheets are 'About', 'Spring'"):
        read(SAMPLES / "visits.xlsx", sheet="Winter")
    with pytest.raises(DatascapeError, match="past the limit"):
        read(SAMPLES / "far-corner.xlsx")


def saved_workbook(path, rows, merged=()):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    for cells in merged:
        book.active.merge_cells(cells)
    book.save(path)
    return path


def test_merged_cells_give_their_value_to_every_row(tmp_path):
    rows = [[], [None, "Survey"], [None, "site", "size", "kind"]]
    rows += [[None, f"site {row // 10}", row / 4, "xy"[row % 2]] for row in range(20)]
    dataset = read(saved_workbook(tmp_path / "a.xlsx", rows, ["B2:D2", "B4:B13", "B14:B23"]))
    assert dataset.X["site"].tolist() == ["site 0"] * 10 + ["site 1"] * 10


def test_a_formula_with_no_saved_value_is_refused(tmp_path):
    rows = [["a", "b", "kind"], [1.5, "=A2*2", "x"], [4, "=A3*2", "y"]]
    with pytest.raises(DatascapeError, match="formula in B2 has no saved value .2 in all"):
        read(saved_workbook(tmp_path / "a.xlsx", rows))


def test_a_folder_takes_workbooks_in_but_not_their_lock_files(tmp_path):
    for name in ("a.xlsx", "b.XLS", "c.ods", "~$a.xlsx", ".~lock.c.ods#"):
        shutil.copy(SAMPLES / "visits.xlsx", tmp_path / name)
    assert [path.name for path in data_files(str(tmp_path))] == ["a.xlsx", "b.XLS", "c.ods"]


def test_a_sheet_is_split_into_csv_files(tmp_path):
    assert (
        main(["split", str(SAMPLES / "visits.ods"), "--sheet", "3", "--per-class", "-o", str(tmp_path)]) == 0
    )
    assert read(tmp_path / "visits-x-vs-rest.csv").X["size"].tolist() == [3.125, 1.375, 2.625]
