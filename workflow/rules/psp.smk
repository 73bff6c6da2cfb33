from datascape.proteins import settings as psp_settings

PSP = config["psp"]
PSP_FOLDER = f"{RUN}/data/psp"
try:
    psp_settings.check_settings(PSP)
    PSP_SETS = psp_settings.members(PSP, PSP_FOLDER)
except DatascapeError as error:
    raise WorkflowError(str(error)) from None

PSP_REBUILT = PSP["enabled"] and not PSP["originals"]
PSP_RESIDUES = f"{PSP_FOLDER}/residues.parquet" if PSP_REBUILT else []
PSP_MEASURING = psp_settings.jobs(PSP_SETS, PSP)
PSP_SCORING = psp_settings.jobs(psp_settings.baseline_members(PSP_SETS), PSP)

PSP_RECORD = [f"{PSP_FOLDER}/record.json"] if PSP["enabled"] else []
PSP_DATA = psp_settings.files_of(PSP_SETS) if PSP_REBUILT else []
PSP_MEASURES = [f"{RUN}/measures/psp.csv"] if PSP["enabled"] else []

if PSP_REBUILT:

    # Good downloads are kept for every run, so an interrupted job fetches only the rest.
    rule extract_residues:
        output:
            residues=PSP_RESIDUES,
            sequences=f"{PSP_FOLDER}/chains.fasta",
            record=f"{PSP_FOLDER}/residues.json",
        log:
            f"{RUN}/logs/extract_residues.log",
        benchmark:
            f"{RUN}/timings/extract_residues.tsv"
        conda:
            ENVIRONMENT
        threads: 1
        resources:
            mem_mb=1000,
            runtime=60,
        params:
            code=code("extract_residues"),
            entries=psp_settings.read_entries(PSP["entries"]),
            # Unlike the UCI files, an entry may differ from one source to another.
            source=psp_settings.source_name(config["mirror"]),
        message:
            "Retrieving the protein structures"
        script:
            "../scripts/extract_residues.py"

    rule build_psp:
        input:
            residues=PSP_RESIDUES,
            record=rules.extract_residues.output.record,
            profiles=psp_settings.profile_files(PSP),
        output:
            sets=PSP_DATA,
            record=PSP_RECORD[0],
        log:
            f"{RUN}/logs/build_psp.log",
        benchmark:
            f"{RUN}/timings/build_psp.tsv"
        conda:
            ENVIRONMENT
        threads: 1
        resources:
            mem_mb=1000,
            runtime=10,
        params:
            code=code("build_psp"),
            sets=PSP_SETS,
        message:
            "Building the PSP problems"
        script:
            "../scripts/build_psp.py"

elif PSP["enabled"]:

    rule record_psp_originals:
        input:
            psp_settings.files_of(PSP_SETS),
        output:
            PSP_RECORD,
        log:
            f"{RUN}/logs/record_psp_originals.log",
        conda:
            ENVIRONMENT
        threads: 1
        resources:
            mem_mb=1000,
            runtime=30,
        params:
            code=code("record_psp_originals"),
            settings=PSP,
        message:
            "Taking the checksums of the original PSP files"
        script:
            "../scripts/record_psp_originals.py"


if PSP["enabled"]:

    rule measure_psp:
        input:
            sets=lambda wildcards: psp_settings.files_of(PSP_MEASURING[wildcards.first]),
            kernels=f"{RUN}/kernels/measures",
        output:
            measures=f"{RUN}/measures/psp/{{first}}.parquet",
            costs=f"{RUN}/timings/psp/{{first}}.csv",
        log:
            f"{RUN}/logs/measure_psp/{{first}}.log",
        benchmark:
            f"{RUN}/timings/measure_psp/{{first}}.tsv"
        conda:
            ENVIRONMENT
        threads: 1
        resources:
            mem_mb=1000 if PSP_REBUILT else 8000,
            runtime=30 if PSP_REBUILT else 600,
        params:
            code=code("measure_psp"),
            sets=lambda wildcards: PSP_MEASURING[wildcards.first],
            measuring=config["measures"],
        message:
            "Measuring the PSP problems from {wildcards.first}"
        script:
            "../scripts/measure_psp.py"

    rule gather_psp:
        input:
            expand(f"{RUN}/measures/psp/{{first}}.parquet", first=PSP_MEASURING),
        output:
            PSP_MEASURES,
        log:
            f"{RUN}/logs/gather_psp.log",
        conda:
            ENVIRONMENT
        threads: 1
        resources:
            mem_mb=1000,
            runtime=10,
        params:
            code=code("gather_psp"),
        message:
            "Gathering the measures of the PSP problems"
        script:
            "../scripts/gather_psp.py"

    rule score_psp:
        input:
            sets=lambda wildcards: psp_settings.files_of(PSP_SCORING[wildcards.first]),
            residues=PSP_RESIDUES,
            kernels=f"{RUN}/kernels/learners",
        output:
            f"{RUN}/evaluation/psp/{{first}}.parquet",
        log:
            f"{RUN}/logs/score_psp/{{first}}.log",
        benchmark:
            f"{RUN}/timings/score_psp/{{first}}.tsv"
        conda:
            ENVIRONMENT
        threads: 1
        resources:
            mem_mb=1000 if PSP_REBUILT else 8000,
            runtime=30 if PSP_REBUILT else 600,
        params:
            code=code("score_psp"),
            sets=lambda wildcards: PSP_SCORING[wildcards.first],
            learners=settings_of(["C4.5", "NB"]),
            folds=config["evaluation"]["protocol"]["folds"],
            seed=config["seed"],
        message:
            "Scoring the baselines on the PSP problems from {wildcards.first}"
        script:
            "../scripts/score_psp.py"
