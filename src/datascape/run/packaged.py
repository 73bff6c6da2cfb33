"""Writing the reference tables, and reading them back from the installed package."""

import json
from dataclasses import replace
from functools import cache
from importlib import resources
from importlib.resources.abc import Traversable
from pathlib import Path

import pandas as pd

from datascape._utils.errors import DatascapeError
from datascape._utils.files import write_text
from datascape.data.seeds import SHAPES
from datascape.generation.plan import seed_kind
from datascape.io.reading import read
from datascape.io.tables import load_table, save_table
from datascape.io.writing import write
from datascape.run.reference import REAL, Reference

FORMAT_VERSION = 1
COLLECTIONS = ("S1", "S2", "S3", "S4", REAL)
_ABOUT = "about.json"


def save_reference(reference: Reference, folder: str | Path) -> None:
    """Write S1-S4 and the real problems. Only a synthetic seed's rows are ours to hand out."""
    folder = Path(folder)
    problems = reference.collection(*COLLECTIONS)
    save_table(problems.reset_index(), folder / "problems.parquet")
    save_table(reference.scores[reference.scores["dataset"].isin(problems.index)], folder / "scores.parquet")
    save_table(reference.landscape, folder / "landscape.parquet")
    # Drawing them again would not do: numpy may change its streams, and sines differ between machines.
    stored = [
        name for name, seed in reference.about["seeds"].items() if seed_kind(name, seed["settings"]) in SHAPES
    ]
    for name in stored:
        write(reference.seeds[name], folder / f"seed-{name}.parquet")
    about = {**reference.about, "format_version": FORMAT_VERSION, "stored_seeds": stored}
    write_text(json.dumps(about, indent=1) + "\n", folder / _ABOUT)


def load_reference(folder: Traversable) -> Reference:
    def table(name: str) -> pd.DataFrame:
        with resources.as_file(folder / f"{name}.parquet") as path:
            return load_table(path)

    try:
        about = json.loads((folder / _ABOUT).read_bytes())
        version = about["format_version"]
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise DatascapeError(f"{folder / _ABOUT} is missing or damaged; install datascape again") from error
    if version != FORMAT_VERSION:
        raise DatascapeError(
            f"{folder}: format version {version!r} is unknown; this datascape reads version {FORMAT_VERSION}"
        )
    reference = Reference(
        about, table("problems").set_index("dataset"), table("scores"), table("landscape"), {}
    )
    for name in about["stored_seeds"]:
        with resources.as_file(folder / f"seed-{name}.parquet") as path:
            reference.add_seed(name, replace(read(path), name=name))
    return reference


@cache
def packaged_reference() -> Reference:
    return load_reference(resources.files("datascape.run") / "reference_tables")
