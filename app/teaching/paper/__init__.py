"""Lessons on paper, as HTML with its pictures inside it."""
