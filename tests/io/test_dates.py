import numpy as np
import pandas as pd
import pytest

from datascape import DatascapeError, read

pytestmark = pytest.mark.filterwarnings("error::datascape.DatascapeWarning")

# 2 January and 13 February 1971, in days since 1970.
DAYS = [366, np.nan, 408]


def dated(first, second):
    return f'seen,class\n"{first}","x"\n,"y"\n"{second}","x"\n'


@pytest.mark.parametrize(
    "dates",
    [
        ("1971-01-02", "1971-02-13"),
        ("1971/1/2", "13/02/1971"),
        ("02.01.1971", "13.02.1971"),
        ("1/2/1971", "2/13/1971"),
        ("2 Jan 1971", "February 13, 1971"),
        ("1971-01-02T01:00:00+01:00", "1971-02-13 00:00"),
    ],
)
def test_a_kept_date_counts_in_seconds(saved, dates):
    np.testing.assert_array_equal(read(saved(dated(*dates)), keep="seen").X["seen"] / 86400, DAYS)


def test_a_date_far_from_1970(saved):
    path = saved(dated("1971-01-02", "9999-12-31"))
    if pd.__version__ >= "3":  # earlier ones stop at the year 2262
        assert read(path, keep="seen").X["seen"][2] == 253402214400
    else:
        with pytest.raises(DatascapeError, match="line 4"):
            read(path, keep="seen")


def test_an_unclear_order_is_refused_until_it_is_given(saved):
    path = saved(dated("02/01/1970", "03/01/1970"))
    with pytest.raises(DatascapeError, match="line 2: '02/01/1970' .* day or the month first.*--date-format"):
        read(path, keep="seen")
    assert read(path, keep="seen", date_format="%d/%m/%Y").X["seen"][0] == 86400
    assert read(path, keep="seen", date_format="%m/%d/%Y").X["seen"][0] == 31 * 86400
    assert read(path, categorical="seen").nominal.all()


@pytest.mark.parametrize("dates", [("13/02/1971", "02/13/1971"), ("1971-01-02", "1971-02-31")])
def test_dates_that_fit_no_order_are_refused(saved, dates):
    with pytest.raises(DatascapeError, match="line .: .*--date-format"):
        read(saved(dated(*dates)), keep="seen")


def test_arff_states_its_form_and_parquet_has_text(saved, tmp_path):
    arff = (
        "@relation r\n@attribute seen date \"dd/MM/yyyy'T'HH\"\n@attribute c {x,y}\n@data\n02/01/1970T01,x\n"
    )
    assert read(saved(arff), keep="seen").X["seen"][0] == 90000
    frame = pd.DataFrame({"seen": ["1971-01-02", None, "1971-02-13"], "size": 1, "kind": list("xyx")})
    frame.to_parquet(tmp_path / "data")
    np.testing.assert_array_equal(read(tmp_path / "data", keep="seen").X["seen"] / 86400, DAYS)
