"""Data that ships with Hebbpad: pattern sets, lessons, icons and the style sheet."""
