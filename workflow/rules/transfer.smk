# Whether what holds on designed problems holds on real ones. It needs nothing of the run but its seed.

TRANSFER_BATCHES = range(config["transfer"]["jobs"])
TRANSFER_FIGURES = ("problems", "foretold", "ranks", "duels")


# It downloads, which a cluster's nodes may be unable to.
localrules:
    plan_transfer,


rule plan_transfer:
    output:
        temp(expand(f"{RUN}/transfer/jobs/{{batch}}.pickle", batch=TRANSFER_BATCHES)),
    log:
        f"{RUN}/logs/plan_transfer.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=4000,
        runtime=60,
    params:
        code=lambda w: (digest("plan_transfer"), file_checksum(PACKAGE / "generation/recipes/designed.json")),
        settings=transfer_settings("real", "sets", "max_rows"),
    message:
        "Dealing out the real and made problems of the transfer study"
    script:
        "../scripts/plan_transfer.py"


rule score_transfer:
    input:
        f"{RUN}/transfer/jobs/{{batch}}.pickle",
    output:
        f"{RUN}/transfer/jobs/{{batch}}.parquet",
    log:
        f"{RUN}/logs/score_transfer/{{batch}}.log",
    benchmark:
        f"{RUN}/timings/score_transfer/{{batch}}.tsv"
    conda:
        ENVIRONMENT
    resources:
        mem_mb=4000,
        runtime=120,
    params:
        code=code("score_transfer"),
        settings=transfer_settings("learners", "folds"),
    message:
        "Measuring and scoring the transfer study's problems, batch {wildcards.batch}"
    script:
        "../scripts/score_transfer.py"


# All searches start from the same candidates, whose fits they share through transfer/fits/.
rule design_leads:
    output:
        f"{RUN}/transfer/duels/{{learner}}.parquet",
    log:
        f"{RUN}/logs/design_leads/{{learner}}.log",
    benchmark:
        f"{RUN}/timings/design_leads/{{learner}}.tsv"
    conda:
        ENVIRONMENT
    resources:
        mem_mb=2000,
        runtime=120,
    params:
        code=code("design_leads"),
        settings=transfer_settings("learners", "generations"),
    message:
        "Designing problems on which {wildcards.learner} leads each rival"
    script:
        "../scripts/design_leads.py"


rule judge_transfer:
    input:
        problems=expand(rules.score_transfer.output, batch=TRANSFER_BATCHES),
        duels=expand(rules.design_leads.output, learner=config["transfer"]["learners"]),
    output:
        **{name: f"{RUN}/transfer/{name}.csv" for name in ("verdicts", *TRANSFER_FIGURES)},
    log:
        f"{RUN}/logs/judge_transfer.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=2000,
        runtime=20,
    params:
        code=code("judge_transfer"),
        settings=transfer_settings("learners"),
    message:
        "Judging whether designed problems transfer"
    script:
        "../scripts/judge_transfer.py"


rule draw_transfer:
    input:
        **{name: f"{RUN}/transfer/{name}.csv" for name in TRANSFER_FIGURES},
    output:
        **{name: [f"{RUN}/transfer/{name}.{end}" for end in FORMATS[RUN]] for name in TRANSFER_FIGURES},
    log:
        f"{RUN}/logs/draw_transfer.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=1000,
        runtime=10,
    params:
        code=code("draw_transfer"),
        look={key: MEMORY[RUN].figures()[key] for key in ("width", "font")},
    message:
        "Drawing the transfer study"
    script:
        "../scripts/draw_transfer.py"


# Not part of `all`: it downloads UCI++, and takes longer than the thesis.
rule transfer:
    input:
        rules.judge_transfer.output,
        rules.draw_transfer.output,
    message:
        f"The verdicts are in {RUN}/transfer/verdicts.csv, with the figures beside them"
