# The protein problems: rebuilt from structures, or the originals where they lie.

if PSP_REBUILT:

    # Good downloads are kept for every run, so an interrupted job fetches only the rest.
    rule extract_residues:
        output:
            residues=PSP_RESIDUES,
            sequences=f"{RUN}/data/psp/chains.fasta",
            record=f"{RUN}/data/psp/residues.json",
        log:
            f"{RUN}/logs/extract_residues.log",
        benchmark:
            f"{RUN}/timings/extract_residues.tsv"
        conda:
            ENVIRONMENT
        resources:
            mem_mb=1000,
            runtime=60,
        params:
            code=code("extract_residues"),
            entries=psp_settings.read_entries(PSP["entries"]),
            # Unlike the UCI files, an entry may differ from one source to another.
            source=psp_settings.source_name(config["mirror"]),
            content=lambda w: content(psp_settings.mirrored_files(PSP, config["mirror"])),
        message:
            "Retrieving the protein structures"
        script:
            "../scripts/extract_residues.py"

    rule build_psp:
        input:
            residues=PSP_RESIDUES,
            record=rules.extract_residues.output.record,
            profiles=undated(psp_settings.profile_files(PSP)),
        output:
            sets=PSP_DATA,
            record=PSP_RECORD[0],
        log:
            f"{RUN}/logs/build_psp.log",
        benchmark:
            f"{RUN}/timings/build_psp.tsv"
        conda:
            ENVIRONMENT
        resources:
            mem_mb=1000,
            runtime=10,
        params:
            code=code("build_psp"),
            sets=PSP_SETS,
            content=lambda w: content(psp_settings.profile_files(PSP)),
        message:
            "Building the PSP problems"
        script:
            "../scripts/build_psp.py"

elif PSP["enabled"]:

    rule record_psp_originals:
        input:
            undated(psp_settings.files_of(PSP_SETS)),
        output:
            PSP_RECORD,
        log:
            f"{RUN}/logs/record_psp_originals.log",
        conda:
            ENVIRONMENT
        resources:
            mem_mb=1000,
            runtime=30,
        params:
            code=code("record_psp_originals"),
            settings=PSP,
            content=lambda w: content(psp_settings.files_of(PSP_SETS)),
        message:
            "Taking the checksums of the original PSP files"
        script:
            "../scripts/record_psp_originals.py"


if PSP["enabled"]:

    rule measure_psp:
        input:
            sets=lambda w: undated(psp_settings.files_of(PSP_MEASURING[w.first])),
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
        resources:
            mem_mb=1000 if PSP_REBUILT else 8000,
            runtime=30 if PSP_REBUILT else 600,
        params:
            code=code("measure_psp"),
            sets=lambda w: PSP_MEASURING[w.first],
            content=lambda w: content(psp_settings.files_of(PSP_MEASURING[w.first])),
            measuring=config["measures"],
        message:
            "Measuring the PSP problems from {wildcards.first}"
        script:
            "../scripts/measure_psp.py"

    rule gather_psp:
        input:
            measures=expand(f"{RUN}/measures/psp/{{first}}.parquet", first=PSP_MEASURING),
        output:
            measures=PSP_MEASURES[0],
        log:
            f"{RUN}/logs/gather_psp.log",
        conda:
            ENVIRONMENT
        resources:
            mem_mb=1000,
            runtime=10,
        params:
            code=code("gather"),
        message:
            "Gathering the measures of the PSP problems"
        script:
            "../scripts/gather.py"

    rule score_psp:
        input:
            sets=lambda w: undated(psp_settings.files_of(PSP_SCORING[w.first])),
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
        resources:
            mem_mb=1000 if PSP_REBUILT else 8000,
            runtime=30 if PSP_REBUILT else 600,
        params:
            code=code("score_psp"),
            sets=lambda w: PSP_SCORING[w.first],
            content=lambda w: content(psp_settings.files_of(PSP_SCORING[w.first])),
            learners=MAIN.learners(["C4.5", "NB"]),
            folds=config["evaluation"]["protocol"]["folds"],
            seed=config["seed"],
        message:
            "Scoring the baselines on the PSP problems from {wildcards.first}"
        script:
            "../scripts/score_psp.py"
