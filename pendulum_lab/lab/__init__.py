"""Measurements: reading files, finding the swings in them, and fitting."""
