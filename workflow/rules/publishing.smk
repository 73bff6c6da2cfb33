# What leaves a run: its page, its reference copy and the package's tables; and the reference, redrawn.
# results/reference is the published thesis run. No rule writes there: a maintainer copies `reference` in.

STORED = [exhibit for exhibit in EXHIBITS.values() if Path(stored(exhibit, REFERENCE)).is_file()]


rule write_index:
    input:
        EXHIBIT_FILES,
    output:
        f"{RUN}/index.html",
    log:
        f"{RUN}/logs/write_index.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=1000,
        runtime=10,
    params:
        code=lambda w: page_code("write_index"),
        captions=[real_name(config), config["name"], *(exhibit.caption_for(config) for exhibit in SHOWN)],
    message:
        "Writing the run's page"
    script:
        "../scripts/write_index.py"


rule reference:
    input:
        run=DATA + MEASURES + GENERATION + SAMPLING + EVALUATION + STATISTICS + COMPETENCE,
        exhibits=EXHIBIT_FILES,
    output:
        directory(f"{RUN}/reference"),
    log:
        f"{RUN}/logs/reference.log",
    conda:
        ENVIRONMENT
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
        tables=[stored(exhibit, REFERENCE) for exhibit in STORED],
        provenance=f"{REFERENCE}/provenance.json",
    output:
        drawn=[path for exhibit in STORED for path in drawn(exhibit, REDRAWN)],
        page=f"{REDRAWN}/index.html",
    log:
        f"{REDRAWN}/logs/redraw.log",
    conda:
        ENVIRONMENT
    threads: 8
    resources:
        mem_mb=4000,
        runtime=10,
    params:
        code=lambda w: (drawing_code(STORED), page_code("redraw")),
        look=lambda w: look(REDRAWN, STORED),
    message:
        f"Redrawing every figure and table of {REFERENCE} into {REDRAWN}"
    script:
        "../scripts/redraw.py"


use rule redraw as redraw_one with:
    input:
        tables=[f"{REFERENCE}/{{kind}}/{{name}}.csv"],
    output:
        drawn=[f"{REDRAWN}/{{kind,figures|tables}}/{{name}}.{{suffix,png|pdf|svg|eps|tex}}"],
    log:
        f"{REDRAWN}/logs/redraw_{{kind}}_{{name}}.{{suffix}}.log",
    threads: 1
    message:
        "Redrawing {wildcards.name}"


# Not part of `all`: the reference tables that the package carries. To renew them, copy the thesis run's
# results/thesis/package/* over src/datascape/run/reference_tables/.
rule package:
    input:
        f"{RUN}/landscape.parquet",
        f"{RUN}/masks.parquet",
        f"{RUN}/collections.csv",
        f"{RUN}/projection/components.csv",
        f"{RUN}/projection/grid.csv",
        f"{RUN}/measures/uci.csv",
        f"{RUN}/scores.parquet",
        f"{RUN}/pool.parquet",
        f"{RUN}/competence/favoured.csv",
        SEED_FILES,
        PROVENANCE,
    output:
        directory(f"{RUN}/package"),
    log:
        f"{RUN}/logs/package.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=2000 + LANDSCAPE_MB + SCORES_MB,
        runtime=10,
    params:
        code=code("package"),
    message:
        "Writing the package's reference tables"
    script:
        "../scripts/package.py"


ruleorder: redraw_one > redraw
