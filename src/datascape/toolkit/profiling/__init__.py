"""`datascape.profile`: a module for each question that the page answers."""
