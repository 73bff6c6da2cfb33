cores: all
# A job that a crash cut short is redone without asking.
rerun-incomplete: true
# Snakemake's own lock outlives a crash; the Snakefile takes one that does not.
nolock: true
show-failed-logs: true
# The default scheduler solves an integer program before every job.
scheduler: greedy
quiet: [reason, host]
# Stages and the time left. Snakemake prints its own output with --verbose, and keeps it in .snakemake/log/.
logger: datascape
