"""`datascape.assess`: a benchmark against a run's stored rivals, on its sample of the landscape."""
