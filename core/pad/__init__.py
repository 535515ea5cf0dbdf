"""The pad: the fields that a `.hebb` file saves, and their checks. Its edits are in `app.model`."""
