"""The pad's edits, what follows from a pad, and what the window says. Nothing here imports Qt."""
