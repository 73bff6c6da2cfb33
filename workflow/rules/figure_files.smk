# Where figures and tables go, and how they appear in the report.

import re

# Those with the same sources share a job, since starting one costs more than drawing a figure.
# Each stage adds its groups here, with a `tabulate` rule for each; drawing.smk draws them all.
FIGURE_GROUPS = {}
# What this config cannot give.
LEFT_OUT = []

CHAPTERS = {
    "2": "Chapter 2: three winners",
    "3": "Chapter 3: the measures",
    "4": "Chapter 4: domains of competence",
    "5": "Chapter 5: repositories",
    "6": "Chapter 6: generation",
    "7": "Chapter 7: the landscape",
    "a": "Tables of the appendix",
    "claims": "Does it hold?",
}


def is_table(name):
    return name.startswith("table-")


def source_file(name, run=RUN):
    return f"{run}/{'tables' if is_table(name) else 'figures'}/{name}.csv"


def drawn_files(name, run=RUN):
    return [
        source_file(name, run)[:-3] + suffix for suffix in (["tex"] if is_table(name) else ["png", "pdf"])
    ]


def sortable(name):
    """The report sorts names as text, so fig-5-3 stands there as fig-5-03."""
    return re.sub(r"(?<=-\w-)\d\b", r"0\g<0>", name)


def captioned(path):
    """The file, marked for the report if it is a figure's PNG or a table's CSV."""
    name = Path(path).stem
    if not path.endswith(".csv" if is_table(name) else ".png"):
        return path
    chapter = CHAPTERS.get(name.split("-")[1], "Ranks and tests")
    return report(path, caption=f"../report/{name}.rst", category=chapter, labels={"name": sortable(name)})


def tabulated(group):
    """The outputs of a group's `tabulate` rule."""
    return [captioned(source_file(name)) for name in FIGURE_GROUPS[group]]


def report_left_out():
    if LEFT_OUT and Path(RUN, "figures").is_dir():
        logger.warning(
            f"{RUN} leaves out {', '.join(LEFT_OUT)}, which need psp.enabled (see config/thesis.yaml)."
        )
