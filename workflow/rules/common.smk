# Checks the config, and names what the other files declare their rules with.

import gc
import re
import sys
from contextlib import ExitStack, contextmanager
from functools import cache, reduce
from operator import getitem
from pathlib import Path

import yaml
from snakemake.exceptions import WorkflowError
from snakemake.utils import update_config

from datascape._utils.errors import DatascapeError
from datascape._utils.files import locked
from datascape._utils.template import TEMPLATE
from datascape.thesis.contest.entrants import entrant
from datascape.datasets.catalogue import CATALOGUE
from datascape.generation.plan import seed_kind
from datascape.io.folders import TESTBED, data_files, is_testbed
from datascape.io.run_format import read_record
from datascape.learners.registry import THESIS_LEARNERS
from datascape.learners.sources import learner_digest
from datascape.thesis.proteins import settings as psp_settings
from datascape.thesis import config as run_config
from datascape.run import provenance
from datascape.run import setup as run_setup
from datascape.run.digests import code_digest, content_digest, reachable_sources
from datascape.run.settings import Memory, flat
from datascape.run.studies import studies

WORKFLOW = Path(workflow.snakefile).parents[1]


@contextmanager
def in_one_line(prefix=""):
    try:
        yield
    except DatascapeError as error:
        raise WorkflowError(f"{prefix}{error}") from None


gc.freeze()  # or the collector would search all that Snakemake imported, again and again
run_setup.shield_interpreter_path()
sys.path.append(str(Path.cwd()))  # the config may name a classifier from a file there

for key, value in workflow.config_settings.config.items():
    if isinstance(value, (dict, list)):
        update_config(config, {key: run_config.typed(value)})

run_setup.hide_password(config, logger)
REPLACE = config.pop("replace", False) in (True, "true")
BASE = flat(yaml.safe_load(Path("config/config.yaml").read_bytes()))
OVERLAY = flat(workflow.config_settings.overwrite_config)
GIVEN = {path: value for path, value in flat(config).items() if path in OVERLAY}

# A folder that `init --upgrade` renewed keeps its config, which may lack a whole section.
for section, settings in yaml.safe_load((TEMPLATE / "config/config.yaml").read_bytes()).items():
    if (section,) not in {path[:1] for path in BASE} and isinstance(settings, dict):
        config[section] = settings | config.get(section, {})

with in_one_line():
    run_config.check_config(config, WORKFLOW / "schemas/config.schema.yaml")
    RUN = f"results/{config['name']}"
    # Not in `onstart`, which Snakemake skips when all looks up to date.
    read_record(Path(RUN))
    PSP_SETS = psp_settings.members(config["psp"], f"{RUN}/data/psp")

if workflow.is_main_process:
    for line in run_config.unused(config, [path for path in GIVEN if GIVEN[path] != BASE.get(path)]):
        logger.warning(f"warning: config: {line}")

# The wildcard {study} is one of these folders. RUN is the first.
STUDIES = studies(config)
MAIN = STUDIES[RUN]
settings_of = MAIN.settings_of

# Every rule runs in the one environment that also holds Snakemake.
ENVIRONMENT = str(WORKFLOW.parent / "environment.yml")

PROVENANCE = f"{RUN}/provenance.json"
UCI = run_config.uci_entries(config)
UCI_FILES = [f"{RUN}/data/uci/{name}.parquet" for name in UCI]
SEEDS = config["generation"]["seeds"]
SEED_KINDS = {seed: seed_kind(seed, config["seeds"][seed]) for seed in SEEDS}
SEED_FILES = [f"{RUN}/data/seeds/{seed}.parquet" for seed in SEEDS]
ALL_SEED_FILES = [f"{RUN}/data/seeds/{seed}.parquet" for seed in run_config.used_seeds(config)]

LANDSCAPE_LEARNERS = run_config.learner_names(config, "landscape")
UCI_LEARNERS = run_config.learner_names(config, "uci")
POOL = config["evaluation"]["pool_learners"]
# A job's imports cost more than most learners' fits, so these share one. No learner can have its name.
SHARED = "_shared"
UCI_SHARED = [name for name in UCI_LEARNERS if name in THESIS_LEARNERS and name != "WekaRF"]
S4_LEARNERS = config["sampling"]["s4_learners"]
SCORING = MAIN.scoring
ENTRANTS = settings_of(config["contest"]["entrants"])
with in_one_line("config: contest.entrants: "):
    for entry in ENTRANTS.items():
        entrant(*entry)

PSP = config["psp"]
PSP_REBUILT = PSP["enabled"] and not PSP["originals"]
PSP_MEASURING = psp_settings.jobs(PSP_SETS, PSP)
PSP_SCORING = psp_settings.jobs(psp_settings.baseline_members(PSP_SETS), PSP)
PSP_RESIDUES = f"{RUN}/data/psp/residues.parquet" if PSP_REBUILT else []
PSP_RECORD = [f"{RUN}/data/psp/record.json"] if PSP["enabled"] else []
PSP_DATA = psp_settings.files_of(PSP_SETS) if PSP_REBUILT else []
PSP_MEASURES = [f"{RUN}/measures/psp.csv"] if PSP["enabled"] else []

OFFERS_MB, LANDSCAPE_MB, SCORES_MB = MAIN.table_memory(len(LANDSCAPE_LEARNERS))

# These scripts use a report only for its tables, so a figure's style is none of their code.
NEVER_DRAW = "compare_learners hold_contest plan_transfer score_transfer design_leads judge_transfer".split()
NEVER_DRAW += ["tabulate_exhibits"]


wildcard_constraints:
    study="|".join(map(re.escape, STUDIES)),
    seed="[^/]+",
    learner="[^/]+",
    batch=r"\d+",
    operators="guided|textbook",
    part="S1-S3|S4",


def sources_of(script, modules):
    files = reachable_sources(WORKFLOW / f"scripts/{script}.py", modules)
    if script not in NEVER_DRAW:
        return files
    return {file for file in files if file.parent.name != "plots" or file.name == "names.py"}


@cache
def digest(script, *modules):
    """Of workflow/scripts/<script>.py and all that it imports: an edit there reruns the rule."""
    return code_digest(sources_of(script, modules)) + stamp(script)


def code(script, *modules):
    return lambda wildcards: digest(script, *modules)


def undated(files):
    """A rule's inputs. The user's own files count by their `content` alone, which goes in its parameters."""
    return [file if file.startswith(f"{RUN}/") else ancient(file) for file in files]


def content(files):
    own = [file for file in files if not file.startswith(f"{RUN}/")]
    return content_digest(own, Path(".snakemake", "checksums")) if own else None


def in_run(*files):
    return [f"{RUN}/{file}" for file in files]


def study(wildcards):
    return STUDIES[wildcards.study]


def setting(key):
    """A rule's parameter, such as "sampling.size", from the config of the job's study."""
    return lambda wildcards: reduce(getitem, key.split("."), study(wildcards).config)


def learners_in(key):
    """The same for a list of learners, each with its settings."""
    return lambda wildcards: study(wildcards).learners(setting(key)(wildcards))


def scoring(wildcards):
    return study(wildcards).scoring


def seed_settings(wildcards):
    return study(wildcards).config["seeds"][wildcards.seed]


def seed_source(wildcards):
    return [file] if (file := seed_settings(wildcards).get("file")) else []


def seed_code(wildcards):
    readers = ["datascape.io.reading"] if seed_source(wildcards) else []
    return digest("build_seed", *readers)


def seed_files(wildcards):
    return [f"{wildcards.study}/data/seeds/{seed}.parquet" for seed in study(wildcards).batches]


def offers(folder, operators=None):
    operators = operators or STUDIES[folder].config["generation"]["operators"]
    return [
        f"{folder}/generation/{operators}/{seed}/{batch}.parquet"
        for seed, batches in STUDIES[folder].batches.items()
        for batch in range(len(batches))
    ]


def jobs_of(learners, shared):
    return list(dict.fromkeys(SHARED if name in shared else name for name in learners))


def s4_scores(*parts):
    return [f"{{study}}/evaluation/{part}/{SHARED}.parquet" for part in parts]


def benchmark_settings(wildcards):
    """All that decides the target `study`."""
    given = dict(config["study"])
    del given["jobs"]
    settings = {"reading": given.pop("reading"), "time_limit": given.pop("time_limit")}
    given |= {"on": given.pop("data"), "random_state": config["seed"]}
    named = [*given["learners"], *(given["against"] or []), *(given["metric"] or "").split(",")]
    entries = [{"class": name.strip()} | (config["learners"].get(name) or {}) for name in named if name]
    for key in ("learners", "against"):
        given[key] = given[key] and [(name, config["learners"].get(name)) for name in given[key]]
    with in_one_line("config: study.data: "):
        sources = [f"{source}/{TESTBED}" if is_testbed(source) else source for source in given["on"]]
        files = [str(file) for source in sources for file in data_files(source) if file.is_file()]
    digests = [*map(learner_digest, entries), *files, content([*files, str(CATALOGUE)])]
    return settings | {"arguments": given, "digests": digests}


def transfer_settings(*keys):
    return {key: config["transfer"][key] for key in keys} | {"seed": config["seed"]}
