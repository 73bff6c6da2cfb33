# snakemake --profile profiles/slurm
# profiles/default applies too, and wins where both set a key. Its `cores` does not limit a cluster's jobs.
executor: slurm
jobs: 200
# Seconds that a shared file system may take to show a job's files.
latency-wait: 60
# The usual way, --wrap, lets a shell expand the values of --config.
slurm-pass-command-as-script: true
# If your cluster has no defaults:
# default-resources:
#   slurm_account: NAME
#   slurm_partition: NAME
