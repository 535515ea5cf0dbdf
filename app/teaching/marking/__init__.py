"""Marking a class: its hand-ins, the table of marks, the gradebook and the feedback."""
