# What figures.smk and publishing.smk need to know of the exhibits. It holds no rule.

import re
from functools import partial, reduce
from operator import getitem

from datascape._utils.checksums import file_checksum
from datascape._utils.files import write_text
from datascape.plots.names import own_seed_titles, real_name
from datascape.run.digests import PACKAGE, code_digest
from datascape.run.settings import LOOK
from datascape.thesis.closing import verdict_lines, warnings_in
from datascape.thesis.exhibits import CLAIMS, EXHIBITS, exhibits_of

LISTS = {PACKAGE / "thesis" / name for name in ("exhibits.py", "sources.py")}
SHOWN = exhibits_of(config)
with in_one_line():
    # The page and the report show the PNG.
    FORMATS = {
        folder: list(dict.fromkeys(["png", *own.figures()["formats"]])) for folder, own in MEMORY.items()
    }
SHAPES = [seed for seed, kind in SEED_KINDS.items() if kind not in ("pima", "file")]

# What thesis/sources.py leaves to the workflow.
IN_PATHS = {
    "run": RUN,
    "uci": list(UCI),
    "trio": jobs_of(config["competence"]["learners"], UCI_SHARED),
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
    return [stored(exhibit, run)[:-3] + suffix for suffix in (["tex"] if exhibit.is_table else FORMATS[run])]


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
    return f"{code_digest(sources_of(script, modules) - LISTS)} {recipes}{stamp(script)}"


def tabulating_code(exhibits):
    return code_of("tabulate_exhibits", [(e.table, e.given, e.is_table and e.drawing) for e in exhibits])


def drawing_code(exhibits):
    return code_of("draw_figures", [(each.drawing, each.unpack, each.look) for each in exhibits])


def look(folder, exhibits):
    """The keywords of `draw_files`, and a digest of the code of any `edit`."""
    figures = MEMORY[folder].figures(named_exhibits())
    each = {exhibit.id: own for exhibit in exhibits if (own := (figures.get("each") or {}).get(exhibit.id))}
    edits = [learner_digest({"class": own["edit"]}) for own in (figures, *each.values()) if own.get("edit")]
    real = real_name(config) if folder == RUN else "UCI"
    return {key: figures.get(key) for key in LOOK} | {"each": each, "real": real}, edits


def page_code(script):
    return digest(script), file_checksum(PACKAGE / "thesis" / "index_page.html")


def only_if_named(tables, wildcards):
    """Unless only exhibits' files are asked for, a missing input makes Snakemake take the shared job."""
    if not named_exhibits() and workflow.is_main_process and wildcards.suffix in FORMATS[RUN]:
        return "(only for a figure that is named)"
    return tables


def say_what_was_made():
    """Any warning of the drawing, and if a page was written, its verdicts and where it is."""

    def fresh(folder, pattern):
        return [path for path in sorted(Path(folder).glob(pattern)) if path.stat().st_mtime >= STARTED]

    lines = []
    for folder, source, real in ((RUN, RUN, real_name(config)), (REDRAWN, REFERENCE, "UCI")):
        lines += [line for log in fresh(folder, "logs/*draw*.log") for line in warnings_in(log)]
        for page in fresh(folder, "index.html"):
            lines += ["", "The thesis's claims:", *verdict_lines(Path(stored(CLAIMS, source)), real)]
            if folder == RUN and not config["psp"]["enabled"]:
                lines += [
                    "The exhibits on proteins are left out; they need psp.enabled (see config/thesis.yaml)."
                ]
            lines += [f"Open {page} for the evidence, and every figure and table."]
    if lines:
        logger.warning("\n".join(lines))
