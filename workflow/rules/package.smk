# Not part of `all`: the reference tables that the package carries. To renew them, copy the thesis run's
# results/thesis/package/* over src/datascape/run/reference_tables/.
rule package:
    input:
        f"{RUN}/landscape.parquet",
        f"{RUN}/masks.parquet",
        f"{RUN}/collections.csv",
        f"{RUN}/projection/components.csv",
        f"{RUN}/projection/grid.csv",
        f"{RUN}/measures/uci.csv",
        f"{RUN}/scores.parquet",
        f"{RUN}/pool.parquet",
        SEED_FILES,
        PROVENANCE,
    output:
        directory(f"{RUN}/package"),
    log:
        f"{RUN}/logs/package.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=2000 + LANDSCAPE_MB + SCORES_MB,
        runtime=10,
    params:
        code=code("package"),
    message:
        "Writing the package's reference tables"
    script:
        "../scripts/package.py"
