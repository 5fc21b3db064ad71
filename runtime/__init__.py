"""The game engine side: the build, the recipes, and the gates that play a game in Chromium."""
