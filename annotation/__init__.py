"""What is said about an episode."""
