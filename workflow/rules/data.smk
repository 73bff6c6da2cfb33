# The real problems and the seeds, the kernels, and the measures of the real problems.

DATA = UCI_FILES + ALL_SEED_FILES + PSP_DATA + [PROVENANCE]
MEASURES = in_run("measures/uci.csv") + PSP_MEASURES


# Verified downloads are kept for every run, so an interrupted job fetches only the rest.
rule retrieve_uci:
    output:
        UCI_FILES,
    log:
        f"{RUN}/logs/retrieve_uci.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=1000,
        runtime=60,
    params:
        code=code("retrieve_uci"),
        entries={name: [e.checksum, e.label, e.ignore, e.positive] for name, e in UCI.items()},
    message:
        "Retrieving the UCI problems"
    script:
        "../scripts/retrieve_uci.py"


rule build_seed:
    input:
        lambda w: undated(seed_source(w)),
    output:
        "{study}/data/seeds/{seed}.parquet",
    log:
        "{study}/logs/build_seed/{seed}.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=1000,
        runtime=10,
    params:
        code=seed_code,
        settings=seed_settings,
        content=lambda w: content(seed_source(w)),
        random_state=setting("seed"),
    message:
        "Building the seed {wildcards.seed} ({wildcards.study})"
    script:
        "../scripts/build_seed.py"


rule record_provenance:
    input:
        seeds=ALL_SEED_FILES,
        psp=PSP_RECORD,
    output:
        PROVENANCE,
    log:
        f"{RUN}/logs/record_provenance.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=1000,
        runtime=10,
    params:
        code=code("record_provenance"),
        # Where verified files came from changes no result, and the study keeps its own record.
        config={key: value for key, value in config.items() if key not in ("mirror", "study")},
        uci={name: entry.checksum for name, entry in UCI.items()},
        packages=provenance.package_versions(),
        learners=MAIN.learner_code,
    message:
        "Recording how the run was made"
    script:
        "../scripts/record_provenance.py"


rule compile_measures:
    output:
        touch(f"{RUN}/kernels/measures"),
    log:
        f"{RUN}/logs/compile_measures.log",
    priority: 1
    conda:
        ENVIRONMENT
    resources:
        mem_mb=1000,
        runtime=10,
    params:
        code=code("compile", "datascape.measures"),
        module="datascape.measures",
    message:
        "Compiling the measures"
    script:
        "../scripts/compile.py"


use rule compile_measures as compile_operators with:
    output:
        touch(f"{RUN}/kernels/operators"),
    log:
        f"{RUN}/logs/compile_operators.log",
    priority: 0
    params:
        code=code("compile", "datascape.generation.mutation_kernels"),
        module="datascape.generation.mutation_kernels",
    message:
        "Compiling the search operators"


use rule compile_measures as compile_learners with:
    output:
        touch(f"{RUN}/kernels/learners"),
    log:
        f"{RUN}/logs/compile_learners.log",
    priority: 0
    params:
        code=code("compile", "datascape.learners"),
        module="datascape.learners",
    message:
        "Compiling the learners"


rule measure_uci:
    input:
        datasets=UCI_FILES,
        kernels=rules.compile_measures.output,
    output:
        f"{RUN}/measures/uci.csv",
    log:
        f"{RUN}/logs/measure_uci.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=1000,
        runtime=30,
    params:
        code=code("measure_uci"),
        families=[entry.family for entry in UCI.values()],
        measuring=config["measures"],
    message:
        "Measuring the UCI problems"
    script:
        "../scripts/measure_uci.py"
