# Where each learner is strong in a study: dominance, S4 around it, and the favoured sets.

COMPETENCE = in_run("competence/dominance.csv", "competence/stability.csv")


rule find_dominance:
    input:
        scores=s4_scores("S1-S3"),
        masks="{study}/masks.parquet",
        seeds=seed_files,
    output:
        "{study}/competence/dominance.csv",
    log:
        "{study}/logs/find_dominance.log",
    benchmark:
        "{study}/timings/find_dominance.tsv"
    conda:
        ENVIRONMENT
    resources:
        mem_mb=1000 + LANDSCAPE_MB,
        runtime=60,
    params:
        code=code("find_dominance"),
        learners=learners_in("sampling.s4_learners"),
        scoring=scoring,
        margin=setting("sampling.margin"),
    message:
        "Checking each learner's leads on fresh folds ({wildcards.study})"
    script:
        "../scripts/find_dominance.py"


rule draw_s4:
    input:
        landscape="{study}/landscape.parquet",
        masks="{study}/masks.parquet",
        seeds=seed_files,
        drawn="{study}/sampling/S1-S3.csv",
        dominance="{study}/competence/dominance.csv",
    output:
        s4="{study}/sampling/S4.csv",
        collections="{study}/collections.csv",
    log:
        "{study}/logs/draw_s4.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=1000 + LANDSCAPE_MB,
        runtime=10,
    params:
        code=code("draw_s4"),
        size=setting("sampling.size"),
    message:
        "Drawing S4 from where each learner dominates ({wildcards.study})"
    script:
        "../scripts/draw_s4.py"


rule check_stability:
    input:
        scores=s4_scores("S1-S3", "S4"),
        landscape="{study}/landscape.parquet",
        drawn="{study}/sampling/S1-S3.csv",
        s4="{study}/sampling/S4.csv",
    output:
        "{study}/competence/stability.csv",
    log:
        "{study}/logs/check_stability.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=1000 + LANDSCAPE_MB,
        runtime=10,
    params:
        code=code("check_stability"),
    message:
        "Checking whether dominance holds in S4 ({wildcards.study})"
    script:
        "../scripts/check_stability.py"


rule find_favoured:
    input:
        pool="{study}/pool.parquet",
        masks="{study}/masks.parquet",
        seeds=seed_files,
        kernels=rules.compile_learners.output,
    output:
        "{study}/competence/favoured.csv",
    log:
        "{study}/logs/find_favoured.log",
    benchmark:
        "{study}/timings/find_favoured.tsv"
    conda:
        ENVIRONMENT
    resources:
        mem_mb=1000 + LANDSCAPE_MB,
        runtime=60,
    params:
        code=code("find_favoured"),
        learners=learners_in("evaluation.pool_learners"),
        scoring=scoring,
    message:
        "Finding the set that favours each learner, and checking it on fresh folds ({wildcards.study})"
    script:
        "../scripts/find_favoured.py"
