"""Tests, intervals and rules for where a learner wins: numbers in, numbers out."""
