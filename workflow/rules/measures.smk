MEASURES = [f"{RUN}/measures/uci.csv", *PSP_MEASURES, PROVENANCE]


rule compile_measures:
    output:
        touch(f"{RUN}/kernels/measures"),
    log:
        f"{RUN}/logs/compile_measures.log",
    priority: 1
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=1000,
        runtime=10,
    params:
        code=code("compile_measures"),
    message:
        "Compiling the measures"
    script:
        "../scripts/compile_measures.py"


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
    threads: 1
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
