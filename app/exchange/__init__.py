"""Episodes as files: importing them, and exporting them in each format."""
