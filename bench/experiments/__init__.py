"""Experiments: brief files, variants, statistics and reports."""
