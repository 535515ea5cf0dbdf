"""Courses, questions, hand-ins, marking and worksheets. Nothing here imports Qt."""
