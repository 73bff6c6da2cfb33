"""A result in; text, JSON or LaTeX out."""
