import numpy as np
import pandas as pd
import pytest
from examples import mixed_problem

from datascape import DatascapeWarning, generate, measure, read, write
from datascape.cli import main
from datascape.datasets.seeds import builtin_seed
from datascape.io.dataset import as_dataset
from datascape.measures.registry import THESIS_MEASURES

pytestmark = pytest.mark.filterwarnings("ignore:filled")

QUICK = ["--population", "12", "--generations", "4", "--count", "3"]


def measured(folder, **settings):
    """The index, after checking it against the files."""
    index = pd.read_csv(folder / "index.csv")
    for _, row in index.iterrows():
        dataset = read(folder / row["file"])
        values = measure(dataset, **settings).to_numpy()
        assert values == pytest.approx(row[list(THESIS_MEASURES)].to_numpy(float), abs=1e-9, nan_ok=True)
    return index


def test_wanted_values_are_hit_in_the_written_files(tmp_path):
    assert main(["generate", "pima", "--want", "N1=0.4", "--want", "F3=0.1", "-o", str(tmp_path)]) == 0
    index = measured(tmp_path)
    assert len(index) == 10
    assert (index[["N1", "F3"]] - [0.4, 0.1]).abs().max(axis=None) <= 0.01


@pytest.mark.filterwarnings("ignore:filling")
@pytest.mark.parametrize(
    ("encoding", "preset"), [([], None), (["--relabel"], None), (["--preset", "thesis"], "thesis")]
)
def test_nominal_attributes_and_missing_values_go_to_arff(tmp_path, encoding, preset):
    write(mixed_problem(), tmp_path / "seed.arff")
    arguments = ["--min", "N1", "--max", "T1", *encoding, "-o", str(tmp_path / "out")]
    assert main(["generate", str(tmp_path / "seed.arff"), *arguments, *QUICK]) == 0
    index = measured(tmp_path / "out", preset=preset)
    assert list(index["file"]) == ["set-001.arff", "set-002.arff", "set-003.arff"]


def test_reading_options_apply_to_the_seed(tmp_path):
    wave = builtin_seed("wave")
    pd.concat([wave.y.rename("side"), wave.X.assign(note="seen")], axis=1).to_csv(
        tmp_path / "my.csv", index=False
    )
    seed = str(tmp_path / "my.csv")
    arguments = ["--label", "side", "--ignore", "note", "--like", seed, "--like-label", "side"]
    assert main(["generate", seed, *arguments, *QUICK, "-o", str(tmp_path / "out")]) == 0
    assert list(pd.read_csv(tmp_path / "out/set-001.csv")) == ["x", "y", "side"]


def test_a_group_column_is_no_attribute_of_the_seed_or_the_model():
    wave = builtin_seed("wave").take(np.arange(200))
    X = wave.X.assign(site=np.arange(200) % 7)
    seed = as_dataset(X, wave.y, groups="site")
    found = generate(seed, like=(X, wave.y), tolerance=np.inf, count=1, population=4, generations=1)
    assert list(found[0].X) == ["x", "y"] and len(found[0].groups) == len(found[0])
    assert found.index["gap"].item() == pytest.approx((measure(found[0]) - measure(wave)).abs().max())


def test_a_wish_outranks_a_direction():
    index = generate("pima", want={"F3": 0.3}, maximise="N3", population=40, generations=20).index
    assert index["gap"].max() <= 0.01
    assert index["N3"].is_monotonic_decreasing


def test_like_comes_nearer_than_the_seed():
    pima = builtin_seed("pima")
    model = generate(pima, minimise="N2", count=1, population=20, generations=5)[0]
    twin = generate((pima.X, pima.y), like=model, tolerance=np.inf, population=40, generations=20)[0]
    target, start, reached = (measure(data.X, data.y, "N1,N3,F3,L2") for data in (model, pima, twin))
    assert (reached - target).abs().sum() < (start - target).abs().sum() / 3


def test_an_unreachable_wish_gives_the_nearest_and_the_gap():
    with pytest.warns(DatascapeWarning, match=r"T2 = 96 for 500 \(off by 404\)"):
        index = generate("pima", want={"T2": 500}, population=30, generations=30).index
    assert index["gap"].is_monotonic_increasing


def test_earlier_output_is_kept_unless_asked(tmp_path, capsys):
    command = ["generate", "wave", "--max", "N1", "-o", str(tmp_path), *QUICK]
    (tmp_path / "notes.txt").write_text("mine")
    assert main(command) == 0
    before = (tmp_path / "set-001.csv").read_bytes()
    assert main([*command, "--random-state", "1"]) == 2
    assert "--overwrite" in capsys.readouterr().err
    assert (tmp_path / "set-001.csv").read_bytes() == before
    assert main([*command, "--count", "1", "--overwrite"]) == 0
    assert sorted(file.name for file in tmp_path.iterdir()) == ["index.csv", "notes.txt", "set-001.csv"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("pima", "nothing to aim at"),
        ("pimma --min N1", "nor a built-in seed"),
        ("pima --min N9", "N9"),
        ("pima --min N1 --max N1", "both minimised and maximised"),
        ("pima --min N1 --want N1=0.5", "wanted value and also"),
        ("pima --want N1", "MEASURE=VALUE"),
        ("pima --want N1=high", "must be a number"),
        ("pima --want N1=nan", "lies between 0 and 1"),
        ("pima --want N1=0.1 --want n1=0.2", "two values"),
        ("pima --min N1 --min-rows 769", "has 768 rows"),
        ("pima --min N1 --min-rows 700 --min-minority 0.45", "smallest class has 268"),
        ("pima --min N1 --min-minority 20", "between 0 and 0.5"),
        ("pima --min N1 --count 0", "count must be"),
    ],
)
def test_bad_requests_are_named_and_write_nothing(tmp_path, capsys, arguments, cause):
    assert main(["generate", *arguments.split(), "-o", str(tmp_path / "out")]) == 2
    error = capsys.readouterr().err
    assert cause in error and error.count("\n") == 1
    assert not (tmp_path / "out").exists()
