from job import logged

from datascape.competence.neighbourhoods import stability
from datascape.io.tables import load_table, load_tables, save_table

with logged(snakemake):
    landscape, drawn, s4 = (load_table(snakemake.input[name]) for name in ("landscape", "drawn", "s4"))
    table = stability(s4, load_tables(snakemake.input.scores), landscape.set_index("id")["seed"], drawn["id"])
    save_table(table, snakemake.output[0])
