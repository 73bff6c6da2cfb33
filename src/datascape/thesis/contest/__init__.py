"""The contest: its published files, the entrants that a run enters, and the scoring of submissions."""
