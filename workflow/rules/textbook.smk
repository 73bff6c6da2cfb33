# A second, smaller study on a sample of the runs, repeated with the textbook operators.

TEXTBOOK = f"{RUN}/textbook"
TEXTBOOK_RUNS = run_config.textbook_runs(config)
TEXTBOOK_SEEDS = [seed for seed in SEEDS if any(run.seed == seed for run in TEXTBOOK_RUNS)]
TEXTBOOK_SPANS = run_config.spans(config["claims"]["textbook_size"], 25)


rule evolve_sample:
    input:
        seed=f"{RUN}/data/seeds/{{seed}}.parquet",
        kernels=SEARCH_KERNELS,
    output:
        f"{TEXTBOOK}/offers/{{seed}}.parquet",
    log:
        f"{RUN}/logs/evolve_sample/{{seed}}.log",
    benchmark:
        f"{RUN}/timings/evolve_sample/{{seed}}.tsv"
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=1000,
        runtime=60,
    params:
        code=code("evolve_sample"),
        settings=search_settings("textbook"),
        runs=lambda wildcards: [list(run) for run in TEXTBOOK_RUNS if run.seed == wildcards.seed],
        archive=config["generation"]["archive"],
    message:
        "Evolving sets from {wildcards.seed} with the textbook operators"
    script:
        "../scripts/evolve_sample.py"


rule study_textbook:
    input:
        offers=expand(rules.evolve_sample.output, seed=TEXTBOOK_SEEDS),
        seeds=SEED_FILES,
        kernels=rules.compile_learners.output,
    output:
        landscape=f"{TEXTBOOK}/landscape.parquet",
        masks=f"{TEXTBOOK}/masks.parquet",
        seeds=expand(f"{TEXTBOOK}/data/seeds/{{seed}}.parquet", seed=SEEDS),
        collections=f"{TEXTBOOK}/S1-S3.csv",
        dominance=f"{TEXTBOOK}/dominance.csv",
        stability=f"{TEXTBOOK}/stability.csv",
    log:
        f"{RUN}/logs/study_textbook.log",
    benchmark:
        f"{RUN}/timings/study_textbook.tsv"
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=1000,
        runtime=120,
    params:
        code=code("study_textbook"),
        sets=run_config.textbook_sets(config),
        sampling=config["sampling"] | {"size": config["claims"]["textbook_size"]},
        learners=settings_of(S4_LEARNERS),
        scoring=SCORING,
    message:
        "Drawing and scoring S1-S4 of the textbook landscape"
    script:
        "../scripts/study_textbook.py"


use rule score_pool as score_textbook_pool with:
    input:
        collections=rules.study_textbook.output.collections,
        masks=rules.study_textbook.output.masks,
        seeds=rules.study_textbook.output.seeds,
    output:
        f"{TEXTBOOK}/pool/{{batch}}.parquet",
    log:
        f"{RUN}/logs/score_textbook_pool/{{batch}}.log",
    benchmark:
        f"{RUN}/timings/score_textbook_pool/{{batch}}.tsv"
    params:
        code=code("score_pool"),
        learners=settings_of(POOL),
        scoring=SCORING,
        span=lambda wildcards: TEXTBOOK_SPANS[int(wildcards.batch)],
    message:
        "Scoring the pool on the textbook landscape's S1, batch {wildcards.batch}"


rule favour_textbook:
    input:
        scores=expand(rules.score_textbook_pool.output, batch=range(len(TEXTBOOK_SPANS))),
        masks=rules.study_textbook.output.masks,
        seeds=rules.study_textbook.output.seeds,
    output:
        pool=f"{TEXTBOOK}/pool.parquet",
        favoured=f"{TEXTBOOK}/favoured.csv",
    log:
        f"{RUN}/logs/favour_textbook.log",
    benchmark:
        f"{RUN}/timings/favour_textbook.tsv"
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=1000,
        runtime=60,
    params:
        code=code("favour_textbook"),
        learners=settings_of(POOL),
        scoring=SCORING,
    message:
        "Finding the favoured sets of the textbook landscape"
    script:
        "../scripts/favour_textbook.py"
