"""Projecting the landscape and drawing collections from it."""
