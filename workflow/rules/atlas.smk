# The rivals on real problems. The jobs keep their fits in atlas/fits/, which is no rule's output, so one that
# is stopped goes on where it was.

ATLAS_JOBS = range(config["atlas"]["jobs"])


# It downloads, which a cluster's nodes may be unable to.
localrules:
    plan_atlas,


rule plan_atlas:
    output:
        jobs=expand(f"{RUN}/atlas/jobs/{{batch}}.pickle", batch=ATLAS_JOBS),
        plan=f"{RUN}/atlas/jobs/plan.pickle",
    log:
        f"{RUN}/logs/plan_atlas.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=4000,
        runtime=60,
    params:
        code=code("plan_atlas"),
        settings=config["atlas"],
        catalogue=content([str(CATALOGUE)]),
    message:
        "Reading the atlas's problems, and dealing them out to its jobs"
    script:
        "../scripts/plan_atlas.py"


rule score_atlas:
    input:
        f"{RUN}/atlas/jobs/{{batch}}.pickle",
    output:
        f"{RUN}/atlas/jobs/{{batch}}.parquet",
    log:
        f"{RUN}/logs/score_atlas/{{batch}}.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=4000,
        runtime=240,
    params:
        code=code("score_atlas"),
    message:
        "Fitting the atlas's rivals, batch {wildcards.batch}"
    script:
        "../scripts/score_atlas.py"


rule assemble_atlas:
    input:
        plan=rules.plan_atlas.output.plan,
        fits=expand(rules.score_atlas.output, batch=ATLAS_JOBS),
    output:
        page=f"{RUN}/atlas/atlas.html",
        tables=directory(f"{RUN}/atlas/tables"),
    log:
        f"{RUN}/logs/assemble_atlas.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=4000,
        runtime=60,
    params:
        code=code("assemble_atlas"),
    message:
        "Measuring the atlas's problems, and writing its page"
    script:
        "../scripts/assemble_atlas.py"
