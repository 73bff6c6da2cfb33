# Evolving a study's landscape, projecting it, and drawing S1-S3 from it.

GENERATION = in_run(
    "landscape.parquet",
    "masks.parquet",
    "generation/runs.csv",
    "generation/experiments.parquet",
    "generation/experiments-summary.csv",
)
SAMPLING = in_run("landscape.parquet", "projection/components.csv", "collections.csv", "sampling/draws.csv")
SEARCH_KERNELS = rules.compile_measures.output + rules.compile_operators.output


rule evolve:
    input:
        seed="{study}/data/seeds/{seed}.parquet",
        kernels=SEARCH_KERNELS,
    output:
        "{study}/generation/{operators}/{seed}/{batch}.parquet",
    log:
        "{study}/logs/evolve/{operators}/{seed}/{batch}.log",
    benchmark:
        "{study}/timings/evolve/{operators}/{seed}/{batch}.tsv"
    conda:
        ENVIRONMENT
    resources:
        mem_mb=1000,
        runtime=30,
    params:
        code=code("evolve"),
        settings=lambda w: study(w).search_settings(w.operators),
        searches=lambda w: [list(search) for search in study(w).batches[w.seed][int(w.batch)]],
        archive=setting("generation.archive"),
    message:
        "Evolving sets from {wildcards.seed}, batch {wildcards.batch} ({wildcards.study})"
    script:
        "../scripts/evolve.py"


rule assemble_landscape:
    input:
        offers=lambda w: offers(w.study),
    output:
        sets="{study}/generation/sets.parquet",
        masks="{study}/masks.parquet",
        runs="{study}/generation/runs.csv",
    log:
        "{study}/logs/assemble_landscape.log",
    benchmark:
        "{study}/timings/assemble_landscape.tsv"
    conda:
        ENVIRONMENT
    resources:
        mem_mb=1000 + OFFERS_MB,
        runtime=10,
    params:
        code=code("assemble_landscape"),
        size=lambda w: study(w).size,
        or_fewer=lambda w: w.study != RUN,
    message:
        "Assembling the landscape ({wildcards.study})"
    script:
        "../scripts/assemble_landscape.py"


rule project_landscape:
    input:
        sets="{study}/generation/sets.parquet",
    output:
        landscape="{study}/landscape.parquet",
        components="{study}/projection/components.csv",
        coordinates="{study}/projection/coordinates.parquet",
        grid="{study}/projection/grid.csv",
    log:
        "{study}/logs/project_landscape.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=1000 + LANDSCAPE_MB,
        runtime=10,
    params:
        code=code("project_landscape"),
        projection=setting("sampling.projection"),
        bins=setting("sampling.bins"),
    message:
        "Projecting the landscape ({wildcards.study})"
    script:
        "../scripts/project_landscape.py"


rule draw_collections:
    input:
        landscape="{study}/landscape.parquet",
    output:
        collections="{study}/sampling/S1-S3.csv",
        draws="{study}/sampling/draws.csv",
    log:
        "{study}/logs/draw_collections.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=1000 + LANDSCAPE_MB,
        runtime=10,
    params:
        code=code("draw_collections"),
        size=setting("sampling.size"),
        per_cell=setting("sampling.per_cell"),
        random_state=setting("seed"),
    message:
        "Drawing S1, S2 and S3 ({wildcards.study})"
    script:
        "../scripts/draw_collections.py"


rule run_experiments:
    input:
        seeds=sorted({f"{RUN}/data/seeds/{entry['seed']}.parquet" for entry in config["experiments"]}),
        kernels=SEARCH_KERNELS,
    output:
        populations=f"{RUN}/generation/experiments.parquet",
        summary=f"{RUN}/generation/experiments-summary.csv",
    log:
        f"{RUN}/logs/run_experiments.log",
    benchmark:
        f"{RUN}/timings/run_experiments.tsv"
    conda:
        ENVIRONMENT
    resources:
        mem_mb=1000,
        runtime=30,
    params:
        code=code("run_experiments"),
        settings=MAIN.search_settings(),
        experiments=config["experiments"],
    message:
        "Running the experiments of chapter 6"
    script:
        "../scripts/run_experiments.py"
