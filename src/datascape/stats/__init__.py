"""Tables of scores, and the tests that compare learners."""
