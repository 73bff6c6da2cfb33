"""The small tables of a thesis-scale run that the package carries, so that its tools need no workflow."""
