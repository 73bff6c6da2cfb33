"""The tools for a user's own classifier and data: assess, audit, recommend and isa."""
