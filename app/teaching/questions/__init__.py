"""A step as one student meets it: its right answer, and the judging of theirs."""
