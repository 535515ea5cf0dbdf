"""What the Memory page says and shows of the stored patterns and of a recall."""
