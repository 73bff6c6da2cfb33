"""A module a topic: `PLOTS` gives each of its figures a plot, and `TABLES` each table its LaTeX."""
