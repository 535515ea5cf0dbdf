"""A course's file: its lessons and steps, and how they are read."""
