"""Episodes and their event logs: the queries, and the leases and thread that append to them."""
