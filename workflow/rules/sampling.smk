SAMPLING = [
    f"{RUN}/landscape.parquet",
    f"{RUN}/projection/components.csv",
    f"{RUN}/collections.csv",
    f"{RUN}/sampling/draws.csv",
    PROVENANCE,
]


rule project_landscape:
    input:
        f"{RUN}/generation/sets.parquet",
    output:
        landscape=f"{RUN}/landscape.parquet",
        components=f"{RUN}/projection/components.csv",
        coordinates=f"{RUN}/projection/coordinates.parquet",
        grid=f"{RUN}/projection/grid.csv",
    log:
        f"{RUN}/logs/project_landscape.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=1000 + LANDSCAPE_MB,
        runtime=10,
    params:
        code=code("project_landscape"),
        projection=config["sampling"]["projection"],
        bins=config["sampling"]["bins"],
    message:
        "Projecting the landscape"
    script:
        "../scripts/project_landscape.py"


rule draw_collections:
    input:
        f"{RUN}/landscape.parquet",
    output:
        collections=f"{RUN}/sampling/S1-S3.csv",
        draws=f"{RUN}/sampling/draws.csv",
    log:
        f"{RUN}/logs/draw_collections.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=1000 + LANDSCAPE_MB,
        runtime=10,
    params:
        code=code("draw_collections"),
        size=config["sampling"]["size"],
        per_cell=config["sampling"]["per_cell"],
        random_state=config["seed"],
    message:
        "Drawing S1, S2 and S3"
    script:
        "../scripts/draw_collections.py"


rule draw_s4:
    input:
        landscape=f"{RUN}/landscape.parquet",
        masks=f"{RUN}/masks.parquet",
        seeds=SEED_FILES,
        drawn=f"{RUN}/sampling/S1-S3.csv",
        dominance=f"{RUN}/competence/dominance.csv",
    output:
        s4=f"{RUN}/sampling/S4.csv",
        collections=f"{RUN}/collections.csv",
    log:
        f"{RUN}/logs/draw_s4.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=1000 + LANDSCAPE_MB,
        runtime=10,
    params:
        code=code("draw_s4"),
        size=config["sampling"]["size"],
    message:
        "Drawing S4 from where each learner dominates"
    script:
        "../scripts/draw_s4.py"
