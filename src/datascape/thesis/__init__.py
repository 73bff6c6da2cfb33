"""A run's figures and tables. `exhibits` lists them; a module a topic makes their tables and LaTeX."""
