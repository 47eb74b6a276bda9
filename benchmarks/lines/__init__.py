"""One module a line of `make bench`. Each has `measure(quick)`, which yields its figures."""
