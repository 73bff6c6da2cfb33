# results/reference is the published thesis run. No rule writes there: a maintainer copies `reference` in.

REFERENCE, REDRAWN = "results/reference", "results/redrawn"
STORED = [exhibit for exhibit in EXHIBITS.values() if Path(stored(exhibit, REFERENCE)).is_file()]


rule reference:
    input:
        run=DATA + MEASURES + GENERATION + SAMPLING + EVALUATION + STATISTICS + COMPETENCE,
        exhibits=FIGURES,
    output:
        directory(f"{RUN}/reference"),
    log:
        f"{RUN}/logs/reference.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=2000 + LANDSCAPE_MB + SCORES_MB,
        runtime=10,
    params:
        code=code("reference"),
        seeds=SHAPES,
    message:
        "Cutting the run down to a reference copy"
    script:
        "../scripts/reference.py"


# One job draws them all, since starting one for each would take longer than the drawing.
rule redraw:
    input:
        [stored(exhibit, REFERENCE) for exhibit in STORED] or f"{REFERENCE}/figures",
    output:
        [path for exhibit in STORED for path in drawn(exhibit, REDRAWN)],
    log:
        f"{REDRAWN}/logs/redraw.log",
    conda:
        ENVIRONMENT
    threads: 8
    resources:
        mem_mb=4000,
        runtime=10,
    params:
        code=drawing_code(STORED),
    message:
        f"Redrawing every figure and table of {REFERENCE} into {REDRAWN}"
    script:
        "../scripts/draw_figures.py"


use rule redraw as redraw_one with:
    input:
        f"{REFERENCE}/{{kind}}/{{name}}.csv",
    output:
        f"{REDRAWN}/{{kind,figures|tables}}/{{name}}.{{suffix,png|pdf|svg|tex}}",
    log:
        f"{REDRAWN}/logs/{{kind}}/{{name}}.{{suffix}}.log",
    threads: 1
    message:
        "Redrawing {wildcards.name}"


ruleorder: redraw_one > redraw
