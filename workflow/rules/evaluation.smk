# Scoring the learners, and testing their differences.

EVALUATION = in_run("scores.parquet", "pool.parquet")
STATISTICS = expand(
    f"{RUN}/statistics/{{table}}.csv",
    table=["conclusions", "ranks", "omnibus", "pairs", "diagrams", "left-out"],
)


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
    # WekaRF's is the longest job of all. Started late, it would leave the other cores idle.
    priority: 1
    conda:
        ENVIRONMENT
    resources:
        mem_mb=2000,
        runtime=120,
    params:
        code=code("score_uci"),
        learners=lambda w: MAIN.learners(UCI_SHARED if w.learner == SHARED else [w.learner]),
        scoring=SCORING,
    message:
        "Scoring {wildcards.learner} on the UCI problems"
    script:
        "../scripts/score_uci.py"


rule score_collections:
    input:
        collections="{study}/sampling/{part}.csv",
        masks="{study}/masks.parquet",
        seeds=seed_files,
        kernels=rules.compile_learners.output,
    output:
        "{study}/evaluation/{part}/{learner}.parquet",
    log:
        "{study}/logs/score_collections/{part}/{learner}.log",
    benchmark:
        "{study}/timings/score_collections/{part}/{learner}.tsv"
    conda:
        ENVIRONMENT
    resources:
        mem_mb=1000 + LANDSCAPE_MB,
        runtime=60,
    params:
        code=code("score_collections"),
        learners=lambda w: MAIN.learners(S4_LEARNERS if w.learner == SHARED else [w.learner]),
        scoring=scoring,
    message:
        "Scoring {wildcards.learner} on {wildcards.part} ({wildcards.study})"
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
    resources:
        mem_mb=1000 + LANDSCAPE_MB,
        runtime=60,
    params:
        code=code("score_further"),
        learners=lambda w: MAIN.learners([w.learner]),
        scoring=SCORING,
        span=lambda w: MAIN.further_spans[int(w.batch)],
    message:
        "Scoring {wildcards.learner} on more of the landscape, batch {wildcards.batch}"
    script:
        "../scripts/score_further.py"


rule merge_scores:
    input:
        scores=[
            *expand(rules.score_uci.output, learner=jobs_of(UCI_LEARNERS, UCI_SHARED)),
            *expand(
                rules.score_collections.output,
                study=RUN,
                part=["S1-S3", "S4"],
                learner=jobs_of(LANDSCAPE_LEARNERS, S4_LEARNERS),
            ),
            *expand(
                rules.score_further.output, learner=LANDSCAPE_LEARNERS, batch=range(len(MAIN.further_spans))
            ),
        ],
    output:
        f"{RUN}/scores.parquet",
    log:
        f"{RUN}/logs/merge_scores.log",
    conda:
        ENVIRONMENT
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
        collections="{study}/sampling/S1-S3.csv",
        masks="{study}/masks.parquet",
        seeds=seed_files,
        kernels=rules.compile_learners.output,
    output:
        "{study}/evaluation/pool/{batch}.parquet",
    log:
        "{study}/logs/score_pool/{batch}.log",
    benchmark:
        "{study}/timings/score_pool/{batch}.tsv"
    conda:
        ENVIRONMENT
    resources:
        mem_mb=1000 + LANDSCAPE_MB,
        runtime=60,
    params:
        code=code("score_pool"),
        learners=learners_in("evaluation.pool_learners"),
        scoring=scoring,
        span=lambda w: study(w).pool_spans[int(w.batch)],
    message:
        "Scoring the pool of classifiers on S1, batch {wildcards.batch} ({wildcards.study})"
    script:
        "../scripts/score_pool.py"


use rule merge_scores as merge_pool with:
    input:
        scores=lambda w: expand(rules.score_pool.output, study=w.study, batch=range(len(study(w).pool_spans))),
    output:
        "{study}/pool.parquet",
    log:
        "{study}/logs/merge_pool.log",


rule score_checkerboards:
    input:
        f"{RUN}/kernels/measures",
        f"{RUN}/kernels/learners",
    output:
        measures=f"{RUN}/measures/checkerboard.csv",
        scores=f"{RUN}/evaluation/checkerboard.parquet",
    log:
        f"{RUN}/logs/score_checkerboards.log",
    benchmark:
        f"{RUN}/timings/score_checkerboards.tsv"
    conda:
        ENVIRONMENT
    resources:
        mem_mb=1000,
        runtime=60,
    params:
        code=code("score_checkerboards"),
        learners=MAIN.learners(config["evaluation"]["landscape_learners"]),
        scoring=SCORING,
        measuring=config["measures"],
    message:
        "Measuring and scoring the Checkerboard collection"
    script:
        "../scripts/score_checkerboards.py"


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
