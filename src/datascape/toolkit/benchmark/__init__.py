"""`datascape.benchmark`: a classifier beside rivals on many problems, written up for a paper."""
