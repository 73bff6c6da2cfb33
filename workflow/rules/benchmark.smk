# `datascape benchmark` in many jobs. They keep their fits in study/fits/, where the report finds them.
# That folder is no rule's output, so a rerun redoes only the fits that a change touches.

BENCHMARK_JOBS = range(config["study"]["jobs"])


# It downloads, which a cluster's nodes may be unable to.
localrules:
    plan_benchmark,


rule plan_benchmark:
    output:
        temp(expand(f"{RUN}/study/jobs/{{batch}}.pickle", batch=BENCHMARK_JOBS)),
    log:
        f"{RUN}/logs/plan_benchmark.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=4000,
        runtime=60,
    params:
        code=code("plan_benchmark"),
        settings=benchmark_settings,
    message:
        "Reading the study's data sets, and dealing them out to its jobs"
    script:
        "../scripts/plan_benchmark.py"


rule score_benchmark:
    input:
        f"{RUN}/study/jobs/{{batch}}.pickle",
    output:
        touch(f"{RUN}/study/jobs/{{batch}}.done"),
    log:
        f"{RUN}/logs/score_benchmark/{{batch}}.log",
    benchmark:
        f"{RUN}/timings/score_benchmark/{{batch}}.tsv"
    conda:
        ENVIRONMENT
    resources:
        mem_mb=4000,
        runtime=240,
    params:
        code=code("score_benchmark"),
        settings=benchmark_settings,
    message:
        "Scoring the study's learners, batch {wildcards.batch}"
    script:
        "../scripts/score_benchmark.py"


rule report_benchmark:
    input:
        expand(rules.score_benchmark.output, batch=BENCHMARK_JOBS),
    output:
        text=f"{RUN}/study/report.txt",
        page=f"{RUN}/study/report.html",
        scores=f"{RUN}/study/scores.parquet",
        times=f"{RUN}/study/times.csv",
        paper=directory(f"{RUN}/study/paper"),
    log:
        f"{RUN}/logs/report_benchmark.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=4000,
        runtime=60,
    params:
        code=code("report_benchmark"),
        settings=benchmark_settings,
    message:
        "Writing the study's report"
    script:
        "../scripts/report_benchmark.py"
