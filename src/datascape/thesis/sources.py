"""What an exhibit may be made from, by the name under which its table's function takes it."""

from typing import NamedTuple

_STUDY = (
    "landscape.parquet",
    "pool.parquet",
    *(f"competence/{name}.csv" for name in ("dominance", "stability", "favoured")),
)
# The workflow fills the braces. A name ending in `_file` or `_files` arrives as paths, any other as a table.
FILES: dict[str, str | list[str]] = {
    "uci": "{run}/measures/uci.csv",
    "uci_files": "{run}/data/uci/{uci}.parquet",
    "trio_scores": "{run}/evaluation/uci/{trio}.parquet",
    "published_file": "config/published-measures.csv",
    "psp": "{psp_run}/measures/psp.csv",
    "psp_costs": "{psp_run}/timings/psp/{psp_measured}.csv",
    "psp_scores": "{psp_run}/evaluation/psp/{psp_scored}.parquet",
    "boards": "{run}/measures/checkerboard.csv",
    "board_scores": "{run}/evaluation/checkerboard.parquet",
    "seed_files": "{run}/data/seeds/{seeds}.parquet",
    "shape_files": "{run}/data/seeds/{shapes}.parquet",
    "experiments": "{run}/generation/experiments.parquet",
    "summary": "{run}/generation/experiments-summary.csv",
    "landscape": "{run}/landscape.parquet",
    "masks_file": "{run}/masks.parquet",
    "grid": "{run}/projection/grid.csv",
    "components": "{run}/projection/components.csv",
    "collections": "{run}/collections.csv",
    "s4": "{run}/sampling/S4.csv",
    "scores": "{run}/scores.parquet",
    "pool": "{run}/pool.parquet",
    "favoured": "{run}/competence/favoured.csv",
    "results": "{run}/contest/results.csv",
    "diagrams": "{run}/statistics/diagrams.csv",
    "study_files": ["{studies}/" + name for name in _STUDY],
    # Nothing reads these. They make a job wait for the compiler.
    **{f"{kind}_kernels": f"{{run}}/kernels/{kind}s" for kind in ("measure", "learner", "operator")},
}
# Keys of the config. The workflow derives those under `derived`.
SETTINGS = {
    "random_state": "seed",
    "measuring": "measures",
    "alpha": "statistics.alpha",
    "trio": "competence.learners",
    "s4_learners": "sampling.s4_learners",
    "collection_size": "competence.collection_size",
    **{name: f"derived.{name}" for name in ("order", "entrants", "shapes", "seed_kinds", "study_titles")},
}


class Sources(NamedTuple):
    job: str
    files: dict[str, str | list[str]]
    settings: dict[str, str]


def sources(job: str, names: str, **exhibits: str) -> Sources:
    """`names` are among FILES and SETTINGS. `exhibits` are the stored tables of others, within the run."""
    files = {name: FILES[name] for name in names.split() if name not in SETTINGS}
    files |= {name: "{run}/" + path for name, path in exhibits.items()}
    return Sources(job, files, {name: SETTINGS[name] for name in names.split() if name in SETTINGS})
