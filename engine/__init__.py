"""What happens in an episode."""
