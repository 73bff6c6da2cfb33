from pathlib import Path

from job import logged

from datascape.competence.neighbourhoods import draw_s4
from datascape.io.tables import load_table, save_table
from datascape.run.folder import Run
from datascape.sampling.collections import with_s4

with logged(snakemake):
    landscape, drawn, dominance = (
        load_table(snakemake.input[name]) for name in ("landscape", "drawn", "dominance")
    )
    s4 = draw_s4(
        Run(Path(snakemake.input.masks).parent), landscape, drawn["id"], dominance, snakemake.params.size
    )
    save_table(s4, snakemake.output.s4)
    save_table(with_s4(drawn, s4), snakemake.output.collections)
