FIGURE_GROUPS["claims"] = ["table-claims"]

STUDY_FILES = ["landscape.parquet", "pool.parquet", "{}dominance.csv", "{}stability.csv", "{}favoured.csv"]


rule judge_claims:
    input:
        uci=f"{RUN}/measures/uci.csv",
        scores=TRIO_ON_UCI,
        psp=[f"{RUN}/measures/psp.csv"] if config["psp"]["enabled"] else [],
        winners=source_file("table-2-6"),
        landscape=[f"{RUN}/{name.format('competence/')}" for name in STUDY_FILES],
        textbook=[f"{TEXTBOOK}/{name.format('')}" for name in STUDY_FILES if TEXTBOOK_RUNS],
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
        learners=TRIO,
        random_state=config["seed"],
    message:
        "Judging the thesis's claims"
    script:
        "../scripts/judge_claims.py"
