"""Reading a user's table of scores, however it is laid out."""
