"""From the set-up that a lesson describes to a pad, in each student's variant."""
