"""The compiled code. It takes plain arrays, and tests/naive.py has its slow twins."""
