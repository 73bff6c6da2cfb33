EVALUATION = [f"{RUN}/scores.parquet", f"{RUN}/pool.parquet", PROVENANCE]

FURTHER_SPANS = run_config.further_spans(config)
POOL_SPANS = run_config.spans(config["sampling"]["size"], 30)


rule compile_learners:
    output:
        touch(f"{RUN}/kernels/learners"),
    log:
        f"{RUN}/logs/compile_learners.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=1000,
        runtime=10,
    params:
        code=code("compile_learners"),
    message:
        "Compiling the learners"
    script:
        "../scripts/compile_learners.py"


rule score_uci:
    input:
        datasets=UCI_FILES,
        kernels=rules.compile_learners.output,
    output:
        f"{RUN}/evaluation/uci/{{learner}}.parquet",
    log:
        f"{RUN}/logs/score_uci/{{learner}}.log",
    benchmark:
        f"{RUN}/timings/score_uci/{{learner}}.tsv"
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=2000,
        runtime=120,
    params:
        code=code("score_uci"),
        settings=learner_settings,
        scoring=SCORING,
    message:
        "Scoring {wildcards.learner} on the UCI problems"
    script:
        "../scripts/score_uci.py"


rule score_collections:
    input:
        collections=f"{RUN}/sampling/{{part}}.csv",
        masks=f"{RUN}/masks.parquet",
        seeds=SEED_FILES,
        kernels=rules.compile_learners.output,
    output:
        f"{RUN}/evaluation/{{part}}/{{learner}}.parquet",
    log:
        f"{RUN}/logs/score_collections/{{part}}/{{learner}}.log",
    benchmark:
        f"{RUN}/timings/score_collections/{{part}}/{{learner}}.tsv"
    wildcard_constraints:
        part="S1-S3|S4",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=1000 + LANDSCAPE_MB,
        runtime=60,
    params:
        code=code("score_collections"),
        settings=learner_settings,
        scoring=SCORING,
    message:
        "Scoring {wildcards.learner} on {wildcards.part}"
    script:
        "../scripts/score_collections.py"


rule score_further:
    input:
        masks=f"{RUN}/masks.parquet",
        seeds=SEED_FILES,
        kernels=rules.compile_learners.output,
    output:
        f"{RUN}/evaluation/further/{{learner}}/{{batch}}.parquet",
    log:
        f"{RUN}/logs/score_further/{{learner}}/{{batch}}.log",
    benchmark:
        f"{RUN}/timings/score_further/{{learner}}/{{batch}}.tsv"
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=1000 + LANDSCAPE_MB,
        runtime=60,
    params:
        code=code("score_further"),
        settings=learner_settings,
        scoring=SCORING,
        span=lambda wildcards: FURTHER_SPANS[int(wildcards.batch)],
    message:
        "Scoring {wildcards.learner} on more of the landscape, batch {wildcards.batch}"
    script:
        "../scripts/score_further.py"


rule merge_scores:
    input:
        expand(rules.score_uci.output, learner=UCI_LEARNERS),
        expand(rules.score_collections.output, part=["S1-S3", "S4"], learner=LANDSCAPE_LEARNERS),
        expand(rules.score_further.output, learner=LANDSCAPE_LEARNERS, batch=range(len(FURTHER_SPANS))),
    output:
        f"{RUN}/scores.parquet",
    log:
        f"{RUN}/logs/merge_scores.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=1000 + SCORES_MB,
        runtime=10,
    params:
        code=code("merge_scores"),
    message:
        "Merging the scores"
    script:
        "../scripts/merge_scores.py"


rule score_pool:
    input:
        collections=f"{RUN}/sampling/S1-S3.csv",
        masks=f"{RUN}/masks.parquet",
        seeds=SEED_FILES,
        kernels=rules.compile_learners.output,
    output:
        f"{RUN}/evaluation/pool/{{batch}}.parquet",
    log:
        f"{RUN}/logs/score_pool/{{batch}}.log",
    benchmark:
        f"{RUN}/timings/score_pool/{{batch}}.tsv"
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=1000 + LANDSCAPE_MB,
        runtime=60,
    params:
        code=code("score_pool"),
        learners=settings_of(POOL),
        scoring=SCORING,
        span=lambda wildcards: POOL_SPANS[int(wildcards.batch)],
    message:
        "Scoring the pool of classifiers on S1, batch {wildcards.batch}"
    script:
        "../scripts/score_pool.py"


use rule merge_scores as merge_pool with:
    input:
        expand(rules.score_pool.output, batch=range(len(POOL_SPANS))),
    output:
        f"{RUN}/pool.parquet",
    log:
        f"{RUN}/logs/merge_pool.log",
