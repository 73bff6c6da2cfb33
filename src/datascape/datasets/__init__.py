"""Collections of real problems, their retrieval, and the seeds of the landscape."""
