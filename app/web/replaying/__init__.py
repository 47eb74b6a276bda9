"""What the replay page is given, whether it is served or exported."""
