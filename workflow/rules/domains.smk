TRIO = config["competence"]["learners"]
TRIO_ON_UCI = expand(rules.score_uci.output, learner=TRIO)

FIGURE_GROUPS["domains"] = [
    *(f"{kind}-2-{number}" for kind in ["fig", "table"] for number in range(3, 7)),
    *(f"fig-4-{number}" for number in range(1, 7)),
    *(f"fig-4-{number}-landscape" for number in range(1, 4)),
    "table-4-1",
]


rule tabulate_domains:
    input:
        uci=f"{RUN}/measures/uci.csv",
        scores=TRIO_ON_UCI,
        landscape=f"{RUN}/landscape.parquet",
        pool=f"{RUN}/pool.parquet",
        kernels=rules.compile_learners.output,
    output:
        tabulated("domains"),
    log:
        f"{RUN}/logs/tabulate_domains.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=1000 + LANDSCAPE_MB,
        runtime=10,
    params:
        code=code("tabulate_domains"),
        competence=config["competence"],
        alpha=config["statistics"]["alpha"],
        random_state=config["seed"],
    message:
        "Finding three winners, and each one's domain of competence"
    script:
        "../scripts/tabulate_domains.py"
