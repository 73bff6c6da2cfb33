"""`Dataset`, a reader for each format, the writers, and the tables that stages exchange."""
