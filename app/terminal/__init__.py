"""The text commands. They load no Qt."""
