"""The service: the HTTP API on Ray Serve, and the web studio."""
