"""The Experiments page: rules compared on many cues."""
