"""The networks, their weights, and the ways to call them."""
