"""Ray: a pool of actors for each role, the coordinator, and the home."""
