"""What holds for every format: limits, foreign files, and only the project's own error."""

import gzip
import os
import random
import warnings

import pandas as pd
import pytest

from datascape import DatascapeError, DatascapeWarning, read, write
from datascape.io import _limits as limits
from datascape.io.reading import read_table

CSV = b'Title\nid,a,b,c,class\n1,1.5,"x, y",?,p\n2,-2e3,z,7,q\n3,"1,234.5",z,NA,p\n4,5%,"?",8,q\nTotal,1,,,\n'
EUROPEAN = b"sep=;\n1,5;2;a\n2,5;1.000;b\n;3;a\n"
ARFF = (
    b"% c\n@relation r\n@attribute a real [0,1]\n@attribute 'b b' {x,'y, z','?'}\n@attribute s string\n"
    b"@attribute c {p,q}\n@inputs a, 'b b', s\n@outputs c\n"
    b"@data\n1,x,u,p\n?,'y, z','it\\'s',q,{2}\n{0 3, 3 q}\n"
)
SPLINTERS = [
    *(bytes([byte]) for byte in b"\n\r\t ,;|\"'\\{}[]%#@?.-+e019\0\xff"),
    *"inf,1e999,NA,class,Total,@data\n,é,٣,²,\u2028,\x1c".encode().split(b","),
]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"PK\x03\x04\0\0", "workbook"),
        (b"<!DOCTYPE html><html>", "web page"),
        (b"+1 1:0.5 3:2\n-1 2:1 x:4\n", "LIBSVM"),
        (b'{"a": 1}\n{"a": ', "JSON"),
        (b"[[1, 2], [3, 4]]", "JSON"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(range(1, 256)), "not a text"),
        (gzip.compress(CSV, mtime=0)[:-12], "damaged gzip"),
        (b"PAR1\0\0 cut short", "damaged Parquet"),
    ],
)
def test_foreign_and_damaged_files_are_named(saved, content, cause):
    with pytest.raises(DatascapeError, match=f"data.csv: .*{cause}"):
        read(saved(content))


def test_a_missing_file_and_a_folder(tmp_path):
    with pytest.raises(DatascapeError, match="absent.csv: no such file"):
        read(tmp_path / "absent.csv")
    with pytest.raises(DatascapeError, match="cannot be read"):
        read(tmp_path)


def test_a_file_past_the_limit_is_refused_unread(saved):
    path = saved("a,b\n")
    os.truncate(path, limits.MAX_BYTES + 1)
    with pytest.raises(DatascapeError, match="limit of 1 GiB"):
        read(path)


def test_the_limit_holds_after_unpacking(saved, monkeypatch):
    monkeypatch.setattr(limits, "MAX_BYTES", 10_000)
    with pytest.raises(DatascapeError, match="uncompressed"):
        read(saved(gzip.compress(b"1,a\n" * 5000)))


def test_small_files_that_would_expand_past_the_limits(saved):
    header = "".join(f"@attribute a{number} real\n" for number in range(2000))
    for text in (header + "@data\n" + "{}\n" * 60_000, "1," * 300_000, "1," * 5000 + "\n" + "1,a\n" * 30_000):
        with pytest.raises(DatascapeError, match="past the limit"):
            read(saved(text))


def test_parquet_from_pandas(tmp_path, monkeypatch):
    path = tmp_path / "frame.parquet"
    columns = {
        "n": pd.array([1, None, 3], "Int32"),
        "t": ["z", None, "a"],
        "f": [True, False, True],
        "y": [1, 0, 1],
    }
    pd.DataFrame(columns, index=[5, 9, 2]).assign(day=pd.Timestamp(0)).to_parquet(path)
    with pytest.warns(DatascapeWarning, match="'day' holds dates"):
        dataset = read(path)
    assert (list(dataset.X), dataset.nominal.tolist()) == (["n", "t", "f"], [False, True, True])
    assert dataset.y.tolist() == ["1", "0", "1"]
    monkeypatch.setattr(limits, "MAX_CELLS", 10)
    with pytest.raises(DatascapeError, match="past the limit"):
        read(path)


def mutated(content, rng):
    for _ in range(rng.randint(1, 5)):
        start = rng.randrange(len(content) + 1)
        end = start + rng.choice([0, 0, 1, 1, 3, 10, 60])
        patch = rng.choice(
            [b"", rng.choice(SPLINTERS), rng.choice(SPLINTERS), content[rng.randrange(40) :][:20]]
        )
        content = content[:start] + patch + content[end:]
    return content


@pytest.mark.parametrize("kind", ["csv", "european", "arff", "parquet"])
def test_damaged_files_raise_only_the_projects_error(saved, tmp_path, kind):
    """DATASCAPE_FUZZ_ROUNDS makes the run longer."""
    rng, outcomes = random.Random(kind), set()
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        warnings.simplefilter("ignore", DatascapeWarning)
        write(read(saved(ARFF)), tmp_path / "seed.parquet")
        seeds = {
            "csv": CSV,
            "european": EUROPEAN,
            "arff": ARFF,
            "parquet": (tmp_path / "seed.parquet").read_bytes(),
        }
        for _ in range(int(os.environ.get("DATASCAPE_FUZZ_ROUNDS", "250"))):
            path = saved(content := mutated(seeds[kind], rng))
            options = rng.choice(
                [{}, {}, {"label": 0}, {"header": False}, {"categorical": 0, "na": "z"}, None]
            )
            try:
                if options is None:
                    assert len(read_table(path))
                    continue
                dataset = read(path, **options)
            except DatascapeError as error:
                assert len(str(error).splitlines()) == 1, content
                outcomes.add("refused")
            else:
                assert len(dataset.X) == len(dataset.y) > 0 and not dataset.y.hasnans, content
                outcomes.add("read")
    assert outcomes == {"read", "refused"}


def test_read_table_takes_any_format_and_keeps_every_column(saved, tmp_path):
    table = read_table(saved(ARFF.replace(b",{2}", b"")))
    assert (list(table), table["c"].tolist()) == (["a", "b b", "s", "c"], ["p", "q", "q"])
    table.to_parquet(tmp_path / "table")
    assert read_table(tmp_path / "table").equals(table)
    assert read_table(saved("set,A\na,1\nb,2*\nc,3\n"))["A"].tolist() == ["1", "2*", "3"]
