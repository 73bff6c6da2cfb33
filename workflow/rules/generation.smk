GENERATION = [
    f"{RUN}/landscape.parquet",
    f"{RUN}/masks.parquet",
    f"{RUN}/generation/runs.csv",
    f"{RUN}/generation/experiments.parquet",
    f"{RUN}/generation/experiments-summary.csv",
    PROVENANCE,
]


rule compile_operators:
    output:
        touch(f"{RUN}/kernels/operators"),
    log:
        f"{RUN}/logs/compile_operators.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=1000,
        runtime=10,
    params:
        code=code("compile_operators"),
    message:
        "Compiling the search operators"
    script:
        "../scripts/compile_operators.py"


SEARCH_KERNELS = rules.compile_measures.output + rules.compile_operators.output


rule evolve:
    input:
        seed=f"{RUN}/data/seeds/{{seed}}.parquet",
        kernels=SEARCH_KERNELS,
    output:
        f"{RUN}/generation/{{operators}}/{{seed}}/{{batch}}.parquet",
    log:
        f"{RUN}/logs/evolve/{{operators}}/{{seed}}/{{batch}}.log",
    benchmark:
        f"{RUN}/timings/evolve/{{operators}}/{{seed}}/{{batch}}.tsv"
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=1000,
        runtime=30,
    params:
        code=code("evolve"),
        settings=lambda wildcards: search_settings(wildcards.operators),
        objectives=lambda wildcards: BATCHES[int(wildcards.batch)],
        archive=config["generation"]["archive"],
    message:
        "Evolving sets from {wildcards.seed}, batch {wildcards.batch}"
    script:
        "../scripts/evolve.py"


rule assemble_landscape:
    input:
        offers_of(config["generation"]["operators"]),
    output:
        sets=f"{RUN}/generation/sets.parquet",
        masks=f"{RUN}/masks.parquet",
        runs=f"{RUN}/generation/runs.csv",
    log:
        f"{RUN}/logs/assemble_landscape.log",
    benchmark:
        f"{RUN}/timings/assemble_landscape.tsv"
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=1000 + OFFERS_MB,
        runtime=10,
    params:
        code=code("assemble_landscape"),
        size=config["generation"]["size"],
    message:
        "Assembling the landscape"
    script:
        "../scripts/assemble_landscape.py"


rule run_experiments:
    input:
        seeds=sorted({f"{RUN}/data/seeds/{entry['seed']}.parquet" for entry in config["experiments"]}),
        kernels=SEARCH_KERNELS,
    output:
        populations=f"{RUN}/generation/experiments.parquet",
        summary=f"{RUN}/generation/experiments-summary.csv",
    log:
        f"{RUN}/logs/run_experiments.log",
    benchmark:
        f"{RUN}/timings/run_experiments.tsv"
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=1000,
        runtime=30,
    params:
        code=code("run_experiments"),
        settings=search_settings(config["generation"]["operators"]),
        experiments=config["experiments"],
    message:
        "Running the experiments of chapter 6"
    script:
        "../scripts/run_experiments.py"
