"""Where each learner is strong."""
