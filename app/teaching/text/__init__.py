"""A course's text as HTML."""
