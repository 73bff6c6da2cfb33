import shutil

import pytest

from datascape import DatascapeError
from datascape._utils.integrity import check_whole, record
from datascape.io.tables import load_table

TABLE = b"learner,accuracy\nNB,0.75\nC4.5,0.8125\nSMO,0.875\n"


@pytest.fixture
def table(tmp_path):
    table = tmp_path / "run/figures/fig-7-3.csv"
    table.parent.mkdir(parents=True)
    table.write_bytes(TABLE)
    record(tmp_path / "run", table)
    return table


def test_a_table_cut_anywhere_is_refused(table):
    for size in range(len(TABLE) - 1):
        table.write_bytes(TABLE[:size])
        with pytest.raises(DatascapeError, match=f"cut short: it has {size} of its {len(TABLE)} bytes"):
            load_table(table)


@pytest.mark.parametrize(
    ("edited", "rows"),
    [
        (TABLE, 3),
        (TABLE[:-1], 3),
        (TABLE.replace(b"C4.5", b"J48"), 3),
        (TABLE.replace(b"0.875", b"0.9"), 3),
        (TABLE.replace(b"NB,0.75\n", b""), 2),
        (TABLE.replace(b"\n", b"\r\n"), 3),
        (TABLE + b"RF,0.5\n", 4),
    ],
)
def test_a_table_may_be_edited(table, edited, rows):
    table.write_bytes(edited)
    assert len(load_table(table)) == rows


def test_a_table_shortened_on_purpose_is_read_as_a_copy_or_as_the_message_says(table):
    table.write_bytes(TABLE.replace(b"SMO,0.875\n", b""))
    assert len(load_table(shutil.copy(table, table.with_name("mine.csv")))) == 2
    noted = table.parents[1] / ".written/figures/fig-7-3.csv.crc"
    with pytest.raises(DatascapeError, match=f"delete {noted} if you shortened the file yourself"):
        load_table(table)
    noted.unlink()
    assert len(load_table(table)) == 2


def test_the_record_is_found_however_the_table_is_reached(table, tmp_path, monkeypatch):
    table.write_bytes(TABLE[:17])
    moved = (tmp_path / "run").rename(tmp_path / "moved")
    (tmp_path / "link.csv").symlink_to(moved / "figures/fig-7-3.csv")
    monkeypatch.chdir(moved / "figures")
    for path in ("fig-7-3.csv", "../figures/fig-7-3.csv", tmp_path / "link.csv", moved, ".."):
        with pytest.raises(DatascapeError, match="fig-7-3.csv is cut short"):
            check_whole(path)


def test_a_record_that_a_power_cut_emptied_is_named(table):
    (table.parents[1] / ".written/figures/fig-7-3.csv.crc").write_bytes(b"")
    with pytest.raises(DatascapeError, match="is damaged.*delete both"):
        load_table(table)
