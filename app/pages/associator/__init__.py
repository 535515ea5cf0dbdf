"""The Associator page: real-valued pairs, worked as a textbook would."""
