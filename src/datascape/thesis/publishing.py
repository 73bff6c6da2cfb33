"""A finished run, cut down to what is worth keeping in a repository."""

import shutil
from collections.abc import Iterable
from pathlib import Path

import pandas as pd
from PIL import Image

from datascape._utils.errors import DatascapeError
from datascape._utils.files import atomic_write
from datascape.io.tables import load_table

MOST_BYTES = 20_000_000
_COPIED = (
    "provenance.json",
    "collections.csv",
    "scores.parquet",
    "pool.parquet",
    "projection/components.csv",
    "projection/grid.csv",
    "measures/*.csv",
    "competence/*.csv",
    "statistics/*.csv",
    "transfer/*.csv",
    "transfer/*.png",
)


def _copy(source: Path, target: Path) -> None:
    with atomic_write(target) as scratch:
        shutil.copyfile(source, scratch)


def _save_small(table: pd.DataFrame, path: Path) -> None:
    """Floats in single precision, stored byte plane by byte plane, which compresses them best."""
    floats = list(table.select_dtypes("float"))
    with atomic_write(path) as scratch:
        table.astype(dict.fromkeys(floats, "float32")).to_parquet(
            scratch,
            index=False,
            compression="zstd",
            compression_level=19,
            use_dictionary=[column for column in table if column not in (*floats, "id", "mask")],
            use_byte_stream_split=floats,
        )


def _save_with_palette(source: Path, target: Path) -> None:
    with Image.open(source) as image, atomic_write(target) as scratch:
        colours = image.convert("RGB").quantize(256, Image.Quantize.MAXCOVERAGE, dither=Image.Dither.NONE)
        colours.save(scratch, optimize=True, dpi=image.info["dpi"])


def publish(run: Path, exhibits: Iterable[str | Path], seeds: Iterable[str], target: Path) -> None:
    """Write the run's reference copy. Name only synthetic `seeds`, since their rows are copied.

    `exhibits` are the files of its figures and tables, of which the CSV and PNG ones are kept.
    """
    patterns = [*_COPIED, *(f"data/seeds/{seed}.parquet" for seed in seeds)]
    for file in [*(file for pattern in patterns for file in run.glob(pattern)), *map(Path, exhibits)]:
        if file.suffix == ".png":
            _save_with_palette(file, target / file.relative_to(run))
        elif file.suffix in (".csv", ".json", ".parquet"):
            _copy(file, target / file.relative_to(run))
    masks, collections = load_table(run / "masks.parquet"), load_table(run / "collections.csv")
    _save_small(masks[masks["id"].isin(collections["id"])], target / "masks.parquet")
    _save_small(load_table(run / "landscape.parquet"), target / "landscape.parquet")
    size = sum(file.stat().st_size for file in target.rglob("*") if file.is_file())
    if size > MOST_BYTES:
        raise DatascapeError(f"the copy of {run} takes {size / 1e6:.1f} MB, over {MOST_BYTES / 1e6:.0f} MB")
