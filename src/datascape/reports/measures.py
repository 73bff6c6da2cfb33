"""Moved."""

from datascape.toolkit.measurements import heading, summary

__all__ = ["heading", "summary"]
