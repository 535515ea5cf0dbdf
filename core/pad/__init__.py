"""The pad, one frozen value that holds all of a user's work; its edits; what follows from it."""
