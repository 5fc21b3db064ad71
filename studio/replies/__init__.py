"""From a model's text to something that can be used. Habits whose meaning is plain are mended for free."""
