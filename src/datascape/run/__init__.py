"""A run of the workflow: its config, its provenance, and its folder of results."""
