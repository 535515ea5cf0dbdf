"""The views, drawn with matplotlib."""
