"""A recall as it plays: its moments, its pace and its words."""
