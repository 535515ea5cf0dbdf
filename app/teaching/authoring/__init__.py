"""Writing a course, and checking it."""
