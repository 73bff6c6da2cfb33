# The figures that explain the measures and describe the collections.

SKETCHES = [*(f"fig-3-{number}" for number in range(1, 8)), "fig-6-5", "table-3-1"]
FIGURE_GROUPS |= {
    "sketches": [*SKETCHES, "table-3-2"],
    "checkerboard": [*(f"fig-5-{number}" for number in range(9, 14)), "table-5-4", "table-a-4"],
    "extrinsic": ["fig-5-3", "fig-6-1", "fig-6-3", "table-6-2", "table-a-1", "table-a-2-published"],
}


rule tabulate_sketches:
    input:
        rules.compile_measures.output,
        rules.compile_operators.output,
    output:
        [captioned(source_file(name)) for name in SKETCHES],
    log:
        f"{RUN}/logs/tabulate_sketches.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=1000,
        runtime=10,
    params:
        code=code("tabulate_sketches"),
        seed=config["seed"],
    message:
        "Tabulating the sketches of the measures and encodings"
    script:
        "../scripts/tabulate_sketches.py"


# Its table holds timings, and so differs between runs.
rule time_measures:
    input:
        rules.compile_measures.output,
    output:
        captioned(source_file("table-3-2")),
    log:
        f"{RUN}/logs/time_measures.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=1000,
        runtime=10,
    params:
        code=code("time_measures"),
        seed=config["seed"],
    message:
        "Timing the measures on growing problems"
    script:
        "../scripts/time_measures.py"


rule score_checkerboards:
    input:
        rules.compile_measures.output,
        rules.compile_learners.output,
    output:
        measures=f"{RUN}/measures/checkerboard.csv",
        scores=f"{RUN}/evaluation/checkerboard.parquet",
    log:
        f"{RUN}/logs/score_checkerboards.log",
    benchmark:
        f"{RUN}/timings/score_checkerboards.tsv"
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=1000,
        runtime=60,
    params:
        code=code("score_checkerboards"),
        learners=settings_of(config["evaluation"]["landscape_learners"]),
        scoring=SCORING,
        measuring=config["measures"],
    message:
        "Measuring and scoring the Checkerboard collection"
    script:
        "../scripts/score_checkerboards.py"


rule tabulate_checkerboard:
    input:
        measures=rules.score_checkerboards.output.measures,
        scores=rules.score_checkerboards.output.scores,
        kernels=rules.compile_learners.output,
    output:
        tabulated("checkerboard"),
    log:
        f"{RUN}/logs/tabulate_checkerboard.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=1000,
        runtime=10,
    params:
        code=code("tabulate_checkerboard"),
        seed=config["seed"],
    message:
        "Tabulating the Checkerboard collection"
    script:
        "../scripts/tabulate_checkerboard.py"


rule tabulate_extrinsic:
    input:
        datasets=UCI_FILES,
        uci=f"{RUN}/measures/uci.csv",
        boards=rules.score_checkerboards.output.measures,
        landscape=f"{RUN}/landscape.parquet",
        scores=f"{RUN}/scores.parquet",
        published="config/published-measures.csv",
    output:
        tabulated("extrinsic"),
    log:
        f"{RUN}/logs/tabulate_extrinsic.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=2000 + LANDSCAPE_MB + SCORES_MB,
        runtime=10,
    params:
        code=code("tabulate_extrinsic"),
        measuring=config["measures"],
    message:
        "Tabulating the extrinsic characteristics of the UCI problems"
    script:
        "../scripts/tabulate_extrinsic.py"
