"""Whatever answers a role: an OpenAI-compatible endpoint, a folder, or the composer."""
