# datascape/thesis/exhibits.py lists the figures and tables. Those with the same sources share two jobs:
# one writes their CSV files and LaTeX, and one draws the figures from those files alone.

import re
from functools import reduce
from operator import getitem

from datascape._utils.files import write_text
from datascape.run.digests import PACKAGE, code_digest, reachable_sources
from datascape.thesis.exhibits import EXHIBITS, exhibits_of

LISTS = {PACKAGE / "thesis" / name for name in ("exhibits.py", "sources.py")}
SHOWN = exhibits_of(config)
SHAPES = [seed for seed, kind in SEED_KINDS.items() if kind not in ("pima", "file")]

# What thesis/sources.py leaves to the workflow.
IN_PATHS = {
    "run": RUN,
    "uci": list(UCI),
    "trio": config["competence"]["learners"],
    "seeds": SEEDS,
    "shapes": SHAPES,
    "studies": list(STUDIES),
    "psp_run": [RUN] if config["psp"]["enabled"] else [],
    "psp_measured": list(PSP_MEASURING),
    "psp_scored": list(PSP_SCORING),
}
DERIVED = {
    "order": LANDSCAPE_LEARNERS,
    "entrants": ENTRANTS,
    "shapes": SHAPES,
    "seed_kinds": SEED_KINDS,
    "study_titles": [study.title for study in STUDIES.values()],
}
SOURCE_MB = {"landscape": LANDSCAPE_MB, "study_files": LANDSCAPE_MB, "scores": SCORES_MB, "uci_files": 1000}


def source_setting(key):
    return reduce(getitem, key.split("."), config | {"derived": DERIVED})


def stored(exhibit, run=RUN):
    return f"{run}/{exhibit.csv}"


def drawn(exhibit, run=RUN):
    return [
        stored(exhibit, run)[:-3] + suffix for suffix in (["tex"] if exhibit.is_table else ["png", "pdf"])
    ]


def captioned(exhibit, path):
    """The file, marked for Snakemake's report if it is a figure's PNG or a table's CSV."""
    if not path.endswith(".csv" if exhibit.is_table else ".png"):
        return path
    # The report takes each caption from a file of its own.
    caption = Path(".snakemake", "captions", config["name"], f"{exhibit.id}.rst").absolute()
    if workflow.is_main_process:
        write_text(f"**{exhibit.title}.** {exhibit.caption_for(config)}\n", caption)
    # It sorts names as text, so their numbers get two digits.
    name = re.sub(r"(?<=-\w-)\d\b", r"0\g<0>", exhibit.id)
    return report(path, caption=str(caption), category=exhibit.chapter, labels={"name": name})


def code_of(script, recipes):
    """As `code`, with the functions that `recipes` name. Of the list of exhibits, only these entries count."""
    modules = [
        f"datascape.{part.split(':')[0]}" for recipe in recipes for part in recipe if isinstance(part, str)
    ]
    files = reachable_sources(Path(workflow.basedir, "scripts", f"{script}.py"), modules)
    return f"{code_digest(files - LISTS)} {recipes}"


def drawing_code(exhibits):
    return code_of("draw_figures", [(each.drawing, each.unpack, each.look) for each in exhibits])


def report_left_out():
    left_out = [name for name, exhibit in EXHIBITS.items() if exhibit not in SHOWN and not exhibit.test]
    if left_out and Path(RUN, "figures").is_dir():
        logger.warning(
            f"{RUN} leaves out {', '.join(left_out)}, which need psp.enabled (see config/thesis.yaml)."
        )


FIGURES = [path for exhibit in SHOWN for path in [stored(exhibit), *drawn(exhibit)]]

for job, sources in {exhibit.sources.job: exhibit.sources for exhibit in SHOWN}.items():
    members = [exhibit for exhibit in SHOWN if exhibit.sources.job == job]
    figures = [exhibit for exhibit in members if not exhibit.is_table]

    rule:
        name:
            f"tabulate_{job}"
        input:
            **{name: expand(paths, **IN_PATHS) for name, paths in sources.files.items()},
        output:
            [captioned(exhibit, stored(exhibit)) for exhibit in members],
            [path for exhibit in members if exhibit.is_table for path in drawn(exhibit)],
        log:
            f"{RUN}/logs/tabulate_{job}.log",
        conda:
            ENVIRONMENT
        threads: 1
        resources:
            mem_mb=1000 + sum(SOURCE_MB.get(name, 0) for name in sources.files),
            runtime=10,
        params:
            code=code_of(
                "tabulate_exhibits",
                [(each.table, each.given, each.is_table and each.drawing) for each in members],
            ),
            settings={name: source_setting(key) for name, key in sources.settings.items()},
        message:
            f"Tabulating {', '.join(exhibit.id for exhibit in members)}"
        script:
            "../scripts/tabulate_exhibits.py"

    if figures:

        rule:
            name:
                f"draw_{job}"
            input:
                [stored(exhibit) for exhibit in figures],
            output:
                [captioned(exhibit, path) for exhibit in figures for path in drawn(exhibit)],
            log:
                f"{RUN}/logs/draw_{job}.log",
            conda:
                ENVIRONMENT
            threads: 1
            resources:
                mem_mb=1000,
                runtime=10,
            params:
                code=drawing_code(figures),
            message:
                f"Drawing {', '.join(exhibit.id for exhibit in figures)}"
            script:
                "../scripts/draw_figures.py"
