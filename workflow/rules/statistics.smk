STATISTICS = expand(
    f"{RUN}/statistics/{{table}}.csv",
    table=["conclusions", "ranks", "omnibus", "pairs", "diagrams", "left-out"],
)


rule compare_learners:
    input:
        scores=f"{RUN}/scores.parquet",
        uci=f"{RUN}/measures/uci.csv",
        landscape=f"{RUN}/landscape.parquet",
        collections=f"{RUN}/collections.csv",
    output:
        report(STATISTICS, caption="../report/statistics.rst", category="Ranks and tests"),
    log:
        f"{RUN}/logs/compare_learners.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=1000 + LANDSCAPE_MB + SCORES_MB,
        runtime=10,
    params:
        code=code("compare_learners"),
        statistics=config["statistics"],
    message:
        "Ranking the learners and testing their differences"
    script:
        "../scripts/compare_learners.py"
