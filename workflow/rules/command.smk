# What the command asks for: stages to redo, and settings beside those that made the folder. It holds no rule.
# Snakemake tells the targets only once it has read every rule, so only functions may look at them.

import time

from datascape._utils.files import write_text
from datascape.run.stages import STAGES

STARTED = time.time()
REFERENCE, REDRAWN = "results/reference", "results/redrawn"
MEMORY = {folder: Memory(Path(folder), BASE, GIVEN) for folder in (RUN, REDRAWN)}

# Each has a section of the config to itself, and `all` leaves it out.
APART = {"reach", "study", "atlas", "transfer"}


def targets():
    return set(workflow.dag_settings.targets) or {"all"}


def forced_stages():
    forced = {*workflow.dag_settings.forcerun, *(targets() if workflow.dag_settings.forcetargets else ())}
    return (forced | (STAGES.keys() - APART if "all" in forced else set())) & STAGES.keys()


def stamp(script):
    """When its stage was last forced. Snakemake would force only the target's own rule, which makes nothing."""
    for stage, scripts in STAGES.items():
        if script in scripts.split():
            file = Path(RUN, ".forced", stage)
            return f" {STARTED}" if stage in forced_stages() else file.read_text() if file.exists() else ""
    return ""


def named_exhibits():
    """The ids of the figures and tables that are asked for by their files, if nothing else is."""
    paths = list(map(Path, targets()))
    return [path.stem for path in paths] if all(p.parent.name in ("figures", "tables") for p in paths) else []


def keep_settings():
    """Before any job: stop if it would replace results for lack of a setting, and note what was asked for."""
    redrawing = {target for target in targets() if target == "redraw" or "redrawn" in Path(target).parts}
    if redrawing:
        MEMORY[REDRAWN].renew([], named_exhibits(), REPLACE)
    if not (others := targets() - redrawing):
        return
    asked = {part for target in others for part in Path(target).parts} & APART
    if others <= {"study", "atlas", "transfer"}:
        sections = asked | {"seed"} | ({"learners"} if "study" in asked else set())
    else:
        sections = config.keys() - (APART - asked) - {"figures"} - (set() if PSP_REBUILT else {"mirror"})
    MEMORY[RUN].renew(sections, named_exhibits(), REPLACE)
    if changes := MEMORY[RUN].changes(flat(config), sections):
        logger.warning(f"{RUN} was made with other settings. What rests on {changes} is replaced.")
    for stage in forced_stages():
        write_text(f" {STARTED}", Path(RUN, ".forced", stage))
