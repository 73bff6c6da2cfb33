# The contest's files, and its entrants.

CONTEST = in_run(
    "contest/public", "contest/answers", "contest/results.csv", "competence/favoured.csv", "scores.parquet"
)


rule publish_contest:
    input:
        collections=f"{RUN}/collections.csv",
        masks=f"{RUN}/masks.parquet",
        seeds=SEED_FILES,
    output:
        public=directory(f"{RUN}/contest/public"),
        answers=directory(f"{RUN}/contest/answers"),
    log:
        f"{RUN}/logs/publish_contest.log",
    benchmark:
        f"{RUN}/timings/publish_contest.tsv"
    conda:
        ENVIRONMENT
    resources:
        mem_mb=1000 + LANDSCAPE_MB,
        runtime=10,
    params:
        code=code("publish_contest"),
        seed=config["seed"],
        time_limit=config["contest"]["time_limit"],
    message:
        "Writing the contest's files"
    script:
        "../scripts/publish_contest.py"


rule hold_contest:
    input:
        public=f"{RUN}/contest/public",
        collections=f"{RUN}/collections.csv",
        masks=f"{RUN}/masks.parquet",
        seeds=SEED_FILES,
        kernels=rules.compile_learners.output,
    output:
        predictions=directory(f"{RUN}/contest/predictions"),
        results=f"{RUN}/contest/results.csv",
    log:
        f"{RUN}/logs/hold_contest.log",
    benchmark:
        f"{RUN}/timings/hold_contest.tsv"
    conda:
        ENVIRONMENT
    resources:
        mem_mb=1000 + LANDSCAPE_MB,
        runtime=len(ENTRANTS) * (10 + round(3 * config["contest"]["time_limit"] / 60)),
    params:
        code=code("hold_contest"),
        entrants=MAIN.learners(ENTRANTS),
        seed=config["seed"],
        time_limit=config["contest"]["time_limit"],
    message:
        "Running and scoring the contest's entrants"
    script:
        "../scripts/hold_contest.py"
