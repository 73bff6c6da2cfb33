from job import logged

from datascape.thesis.drawing import draw_files

with logged(snakemake):
    draw_files(snakemake.input, snakemake.output, **snakemake.params.look[0])
