from job import logged

from datascape.io.stored import load_dataset
from datascape.thesis.extrinsic import characteristics, extrinsic_tables, real_and_artificial
from datascape.thesis.published import load_published, published_table
from datascape.thesis.storage import load, store

with logged(snakemake):
    inputs = snakemake.input
    counted, uci = characteristics(map(load_dataset, inputs.datasets)), load(inputs.uci)
    tables = extrinsic_tables(counted, load(inputs.scores))
    tables["fig-6-1"] = real_and_artificial(uci, load(inputs.boards), load(inputs.landscape))
    published = load_published(inputs.published)
    tables["table-a-2-published"] = published_table(uci, counted, published, snakemake.params.measuring)
    store(tables, snakemake.output)
