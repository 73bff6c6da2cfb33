from pathlib import Path

from job import logged

from datascape.thesis.tabulating import tabulate_files

with logged(snakemake):
    files = {name: list(paths) for name, paths in snakemake.input.items()}
    tabulate_files(
        files, snakemake.params.settings, list(map(Path, snakemake.output)), **snakemake.params.names
    )
