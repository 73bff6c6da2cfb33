ALL_SEED_FILES = [f"{RUN}/data/seeds/{seed}.parquet" for seed in run_config.used_seeds(config)]
DATA = [*UCI_FILES, *ALL_SEED_FILES, *PSP_DATA, PROVENANCE]


# Verified downloads are kept for every run, so an interrupted job fetches only the rest.
rule retrieve_uci:
    output:
        UCI_FILES,
    log:
        f"{RUN}/logs/retrieve_uci.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=1000,
        runtime=60,
    params:
        code=code("retrieve_uci"),
        sources={name: [entry.source, entry.checksum] for name, entry in UCI.items()},
    message:
        "Retrieving the UCI problems"
    script:
        "../scripts/retrieve_uci.py"


rule build_seed:
    input:
        seed_source,
    output:
        f"{RUN}/data/seeds/{{seed}}.parquet",
    log:
        f"{RUN}/logs/build_seed/{{seed}}.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=1000,
        runtime=10,
    params:
        code=code("build_seed"),
        settings=lambda wildcards: config["seeds"][wildcards.seed],
        random_state=config["seed"],
    message:
        "Building the seed {wildcards.seed}"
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
    threads: 1
    resources:
        mem_mb=1000,
        runtime=10,
    params:
        code=code("record_provenance"),
        # Where verified files came from changes no result.
        config={key: value for key, value in config.items() if key != "mirror"},
        uci={name: entry.checksum for name, entry in UCI.items()},
    message:
        "Recording how the run was made"
    script:
        "../scripts/record_provenance.py"
