"""The labelling screen: what a rater, or the owner settling ties, is sent."""
