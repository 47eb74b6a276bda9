"""What runs inside the server: episodes (`launcher`), analyses (`jobs`) and the search index."""
