# Our search beside the textbook one.

REACH = [f"{RUN}/reach/coverage.csv", f"{RUN}/reach/operators.csv", f"{RUN}/reach/costs.csv"]


rule count_cells:
    input:
        uci=f"{RUN}/measures/uci.csv",
        textbook=offers(RUN, "textbook"),
        guided=offers(RUN, "guided"),
    output:
        f"{RUN}/reach/coverage.csv",
    log:
        f"{RUN}/logs/count_cells.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=1000 + 2 * OFFERS_MB,
        runtime=10,
    params:
        code=code("count_cells"),
        size=config["generation"]["size"],
    message:
        "Counting the cells that UCI and both landscapes cover"
    script:
        "../scripts/count_cells.py"


rule repeat_runs:
    input:
        seed=f"{RUN}/data/seeds/{{seed}}.parquet",
        kernels=SEARCH_KERNELS,
    output:
        operators=f"{RUN}/reach/{{seed}}/operators.parquet",
        costs=f"{RUN}/reach/{{seed}}/costs.parquet",
    log:
        f"{RUN}/logs/repeat_runs/{{seed}}.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=1000,
        runtime=120,
    params:
        code=code("repeat_runs"),
        settings=MAIN.search_settings(),
        seeds=SEEDS,
        objectives=config["generation"]["objectives"],
        reach=config["reach"],
    message:
        "Repeating runs on {wildcards.seed} with other settings"
    script:
        "../scripts/repeat_runs.py"


rule gather_repeats:
    input:
        operators=expand(rules.repeat_runs.output.operators, seed=SEEDS),
        costs=expand(rules.repeat_runs.output.costs, seed=SEEDS),
    output:
        operators=f"{RUN}/reach/operators.csv",
        costs=f"{RUN}/reach/costs.csv",
    log:
        f"{RUN}/logs/gather_repeats.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=1000,
        runtime=10,
    params:
        code=code("gather"),
    message:
        "Gathering the repeated runs"
    script:
        "../scripts/gather.py"
