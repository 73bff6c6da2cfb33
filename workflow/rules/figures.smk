# A `tabulate` rule writes the small table behind each figure; drawing reads that table alone.

SYNTHETIC_SEEDS = [seed for seed, kind in SEED_KINDS.items() if kind not in ("pima", "file")]
DIAGRAMS = [
    f"cd-{collection}{suffix}"
    for test, suffix in [("nemenyi", ""), ("bonferroni_dunn", "-control")]
    for collection in ["uci", "landscape"]
    if test in config["statistics"]["tests"]
]
FIGURE_GROUPS |= {
    "uci": ["fig-5-4", "fig-5-5", "table-a-2"],
    "patterns": ["fig-5-8", "fig-6-12", "fig-6-13", "fig-6-14"],
    "experiments": ["fig-6-7", "fig-6-8", "fig-6-9", "fig-6-10", "fig-6-11", "table-6-3"],
    "coverage": ["fig-7-1", "fig-7-2", "fig-7-11", "table-7-1"],
    "accuracy": ["fig-7-3", "fig-7-4", "fig-7-5"],
    "diagrams": DIAGRAMS,
}


rule tabulate_uci:
    input:
        uci=f"{RUN}/measures/uci.csv",
    output:
        tabulated("uci"),
    log:
        f"{RUN}/logs/tabulate_uci.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=1000,
        runtime=10,
    params:
        code=code("tabulate_uci"),
    message:
        "Tabulating the measures of the UCI problems"
    script:
        "../scripts/tabulate_uci.py"


rule tabulate_patterns:
    input:
        expand(f"{RUN}/data/seeds/{{seed}}.parquet", seed=SYNTHETIC_SEEDS),
    output:
        tabulated("patterns"),
    log:
        f"{RUN}/logs/tabulate_patterns.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=1000,
        runtime=10,
    params:
        code=code("tabulate_patterns"),
        seeds=SYNTHETIC_SEEDS,
        seed=config["seed"],
    message:
        "Tabulating the synthetic patterns"
    script:
        "../scripts/tabulate_patterns.py"


rule tabulate_experiments:
    input:
        experiments=f"{RUN}/generation/experiments.parquet",
        summary=f"{RUN}/generation/experiments-summary.csv",
    output:
        tabulated("experiments"),
    log:
        f"{RUN}/logs/tabulate_experiments.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=1000,
        runtime=10,
    params:
        code=code("tabulate_experiments"),
    message:
        "Tabulating the generator's experiments"
    script:
        "../scripts/tabulate_experiments.py"


rule tabulate_coverage:
    input:
        landscape=f"{RUN}/landscape.parquet",
        collections=f"{RUN}/collections.csv",
        grid=f"{RUN}/projection/grid.csv",
        components=f"{RUN}/projection/components.csv",
        uci=f"{RUN}/measures/uci.csv",
    output:
        tabulated("coverage"),
    log:
        f"{RUN}/logs/tabulate_coverage.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=1000 + LANDSCAPE_MB,
        runtime=10,
    params:
        code=code("tabulate_coverage"),
    message:
        "Tabulating the landscape's coverage"
    script:
        "../scripts/tabulate_coverage.py"


rule tabulate_accuracy:
    input:
        scores=f"{RUN}/scores.parquet",
        landscape=f"{RUN}/landscape.parquet",
        collections=f"{RUN}/collections.csv",
        grid=f"{RUN}/projection/grid.csv",
        components=f"{RUN}/projection/components.csv",
    output:
        tabulated("accuracy"),
    log:
        f"{RUN}/logs/tabulate_accuracy.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=1000 + LANDSCAPE_MB + SCORES_MB,
        runtime=10,
    params:
        code=code("tabulate_accuracy"),
        learners=LANDSCAPE_LEARNERS,
        metric=config["statistics"]["metric"],
    message:
        "Tabulating the learners' scores over the landscape"
    script:
        "../scripts/tabulate_accuracy.py"


rule tabulate_diagrams:
    input:
        diagrams=f"{RUN}/statistics/diagrams.csv",
    output:
        tabulated("diagrams"),
    log:
        f"{RUN}/logs/tabulate_diagrams.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=1000,
        runtime=10,
    params:
        code=code("tabulate_diagrams"),
    message:
        "Tabulating the critical differences"
    script:
        "../scripts/tabulate_diagrams.py"


FIGURE_GROUPS |= {
    "contest": ["fig-7-6", "table-7-2"],
    "favoured": ["fig-7-7", "fig-7-8", "fig-7-9", "fig-7-10", "table-7-3"],
}


rule tabulate_contest:
    input:
        results=f"{RUN}/contest/results.csv",
        scores=f"{RUN}/scores.parquet",
        landscape=f"{RUN}/landscape.parquet",
        grid=f"{RUN}/projection/grid.csv",
        components=f"{RUN}/projection/components.csv",
    output:
        tabulated("contest"),
    log:
        f"{RUN}/logs/tabulate_contest.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=1000 + LANDSCAPE_MB + SCORES_MB,
        runtime=10,
    params:
        code=code("tabulate_contest"),
        entrants=ENTRANTS,
    message:
        "Tabulating the contest"
    script:
        "../scripts/tabulate_contest.py"


rule tabulate_favoured:
    input:
        favoured=f"{RUN}/competence/favoured.csv",
        pool=f"{RUN}/pool.parquet",
        landscape=f"{RUN}/landscape.parquet",
        grid=f"{RUN}/projection/grid.csv",
        components=f"{RUN}/projection/components.csv",
        masks=f"{RUN}/masks.parquet",
        seeds=SEED_FILES,
    output:
        tabulated("favoured"),
    log:
        f"{RUN}/logs/tabulate_favoured.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=1000 + LANDSCAPE_MB,
        runtime=10,
    params:
        code=code("tabulate_favoured"),
        kinds=SEED_KINDS,
    message:
        "Tabulating the favoured sets"
    script:
        "../scripts/tabulate_favoured.py"


PSP_EXHIBITS = ["fig-5-6", "fig-5-7", "table-5-1", "table-5-2", "table-5-3", "table-a-3"]

if PSP["enabled"]:
    FIGURE_GROUPS["psp"] = PSP_EXHIBITS
else:
    LEFT_OUT += PSP_EXHIBITS

if PSP["enabled"]:

    rule tabulate_psp:
        input:
            psp=PSP_MEASURES[0],
            uci=f"{RUN}/measures/uci.csv",
            costs=expand(f"{RUN}/timings/psp/{{first}}.csv", first=PSP_MEASURING),
            scores=expand(f"{RUN}/evaluation/psp/{{first}}.parquet", first=PSP_SCORING),
        output:
            tabulated("psp"),
        log:
            f"{RUN}/logs/tabulate_psp.log",
        conda:
            ENVIRONMENT
        threads: 1
        resources:
            mem_mb=1000,
            runtime=10,
        params:
            code=code("tabulate_psp"),
        message:
            "Tabulating the PSP problems"
        script:
            "../scripts/tabulate_psp.py"
