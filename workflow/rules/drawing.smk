EXHIBITS = [name for names in FIGURE_GROUPS.values() for name in names]
FIGURES = [path for name in EXHIBITS for path in [source_file(name), *drawn_files(name)]]

for figure_group, figure_names in FIGURE_GROUPS.items():

    rule:
        name:
            f"draw_{figure_group}"
        input:
            [source_file(name) for name in figure_names],
        output:
            [captioned(path) for name in figure_names for path in drawn_files(name)],
        log:
            f"{RUN}/logs/draw_{figure_group}.log",
        conda:
            ENVIRONMENT
        threads: 1
        resources:
            mem_mb=1000,
            runtime=10,
        params:
            code=code("draw_figures"),
        message:
            f"Drawing {', '.join(figure_names)}"
        script:
            "../scripts/draw_figures.py"
