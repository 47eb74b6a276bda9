"""Who fills a seat."""
