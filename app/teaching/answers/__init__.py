"""A student's answers, and the files that keep them: hand-ins and progress."""
