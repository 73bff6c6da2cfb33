FIGURE_GROUPS["claims"] = ["table-claims"]

STUDY_FILES = [
    "landscape.parquet",
    "pool.parquet",
    "competence/dominance.csv",
    "competence/stability.csv",
    "competence/favoured.csv",
]


rule judge_claims:
    input:
        **{each.title: [f"{folder}/{name}" for name in STUDY_FILES] for folder, each in STUDIES.items()},
        uci=f"{RUN}/measures/uci.csv",
        scores=TRIO_ON_UCI,
        psp=[f"{RUN}/measures/psp.csv"] if config["psp"]["enabled"] else [],
        winners=source_file("table-2-6"),
    output:
        tabulated("claims"),
    log:
        f"{RUN}/logs/judge_claims.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=1000 + LANDSCAPE_MB,
        runtime=10,
    params:
        code=code("judge_claims"),
        studies=[each.title for each in STUDIES.values()],
        learners=TRIO,
        random_state=config["seed"],
    message:
        "Judging the thesis's claims"
    script:
        "../scripts/judge_claims.py"
