"""Roles, the pipeline and its ladder, models, the composer and storage. Nothing here knows Ray."""
