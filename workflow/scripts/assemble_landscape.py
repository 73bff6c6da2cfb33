from job import logged

from datascape.generation.landscape import SET_COLUMNS, assemble, summarise_runs
from datascape.generation.store import MASK_COLUMNS
from datascape.io.tables import load_tables, save_table

with logged(snakemake):
    offers = load_tables(snakemake.input)
    landscape = assemble(offers, snakemake.params.size)
    save_table(landscape[SET_COLUMNS], snakemake.output.sets)
    save_table(landscape[MASK_COLUMNS], snakemake.output.masks)
    save_table(summarise_runs(offers, landscape), snakemake.output.runs)
