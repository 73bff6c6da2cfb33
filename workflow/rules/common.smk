from pathlib import Path

from snakemake.exceptions import WorkflowError
from snakemake.utils import update_config

from datascape.run import config as run_config
from datascape.run import setup as run_setup
from datascape._utils.errors import DatascapeError
from datascape.run.digests import reachable_sources
from datascape._utils.checksums import source_digest
from datascape.generation.plan import batches, seed_kind

run_setup.shield_interpreter_path()
run_setup.allow_local_modules()

update_config(
    config,
    {
        key: run_config.typed(value)
        for key, value in workflow.config_settings.config.items()
        if isinstance(value, (dict, list))
    },
)
try:
    run_config.check_config(config, Path(workflow.basedir, "schemas", "config.schema.yaml"))
except DatascapeError as error:
    raise WorkflowError(str(error)) from None

RUN = f"results/{config['name']}"
PROVENANCE = f"{RUN}/provenance.json"

# Not in `onstart`, which Snakemake skips when all looks up to date. A cluster's jobs leave it to the main process.
if workflow.is_main_process:
    try:
        run_setup.check_stored_run(Path(RUN))
    except DatascapeError as error:
        raise WorkflowError(str(error)) from None

# Every rule runs in the one environment that also holds Snakemake.
ENVIRONMENT = str(Path(workflow.basedir).parent / "environment.yml")

UCI = run_config.uci_entries(config)
UCI_FILES = [f"{RUN}/data/uci/{name}.parquet" for name in UCI]
SEEDS = config["generation"]["seeds"]
SEED_KINDS = {seed: seed_kind(seed, config["seeds"][seed]) for seed in SEEDS}
SEED_FILES = [f"{RUN}/data/seeds/{seed}.parquet" for seed in SEEDS]
BATCHES = batches(config["generation"])
LANDSCAPE_LEARNERS = run_config.learner_names(config, "landscape")
UCI_LEARNERS = run_config.learner_names(config, "uci")
POOL = config["evaluation"]["pool_learners"]
SCORING = {
    "protocol": config["evaluation"]["protocol"],
    "metrics": run_config.metric_names(config),
    "seed": config["seed"],
}
OFFERS_MB, LANDSCAPE_MB, SCORES_MB = run_setup.table_memory(config, len(LANDSCAPE_LEARNERS))


wildcard_constraints:
    seed="[^/]+",
    learner="[^/]+",
    batch=r"\d+",
    operators="guided|textbook",


def code(script):
    """A digest of the library code that workflow/scripts/<script>.py imports: an edit there reruns the rule."""
    return source_digest(reachable_sources(Path(workflow.basedir, "scripts", f"{script}.py")))


def lock_run():
    try:
        run_setup.lock_folder(Path(RUN))
    except DatascapeError as error:
        raise WorkflowError(str(error)) from None


def search_settings(operators):
    """All that decides a run's result, but for its seed problem and objectives."""
    keys = ("encoding", "population", "generations", "min_rows", "min_minority")
    shared = {"seed": config["seed"], "measures": config["measures"], "operators": operators}
    return shared | {key: config["generation"][key] for key in keys}


def offers_of(operators):
    return expand(
        f"{RUN}/generation/{operators}/{{seed}}/{{batch}}.parquet", seed=SEEDS, batch=range(len(BATCHES))
    )


def seed_source(wildcards):
    return config["seeds"][wildcards.seed].get("file", [])


def learner_settings(wildcards):
    return run_config.learner_settings(config, wildcards.learner)


def settings_of(learners):
    return {name: run_config.learner_settings(config, name) for name in learners}
