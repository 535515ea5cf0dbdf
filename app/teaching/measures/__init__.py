"""What a question can ask about a pad."""
