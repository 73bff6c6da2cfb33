COMPETENCE = [f"{RUN}/competence/dominance.csv", f"{RUN}/competence/stability.csv", PROVENANCE]

S4_LEARNERS = config["sampling"]["s4_learners"]


rule find_dominance:
    input:
        scores=expand(rules.score_collections.output, part="S1-S3", learner=S4_LEARNERS),
        masks=f"{RUN}/masks.parquet",
        seeds=SEED_FILES,
    output:
        f"{RUN}/competence/dominance.csv",
    log:
        f"{RUN}/logs/find_dominance.log",
    benchmark:
        f"{RUN}/timings/find_dominance.tsv"
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=1000 + LANDSCAPE_MB,
        runtime=60,
    params:
        code=code("find_dominance"),
        learners=settings_of(S4_LEARNERS),
        scoring=SCORING,
        margin=config["sampling"]["margin"],
    message:
        "Checking each learner's leads on fresh folds"
    script:
        "../scripts/find_dominance.py"


rule check_stability:
    input:
        scores=expand(rules.score_collections.output, part=["S1-S3", "S4"], learner=S4_LEARNERS),
        landscape=f"{RUN}/landscape.parquet",
        drawn=f"{RUN}/sampling/S1-S3.csv",
        s4=f"{RUN}/sampling/S4.csv",
    output:
        f"{RUN}/competence/stability.csv",
    log:
        f"{RUN}/logs/check_stability.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=1000 + LANDSCAPE_MB,
        runtime=10,
    params:
        code=code("check_stability"),
    message:
        "Checking whether dominance holds in S4"
    script:
        "../scripts/check_stability.py"
