"""The versioned data that every other folder agrees on."""
