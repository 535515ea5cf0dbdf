"""The four pages. Each draws from the pad and turns what the user does into edits."""
