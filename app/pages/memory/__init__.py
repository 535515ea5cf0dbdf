"""The Memory page: draw, store, corrupt and recall, beside the weights."""
