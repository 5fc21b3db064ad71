"""One file for each role: a plain class with typed input and output."""
