"""What the Landscape page shows of a pad."""
