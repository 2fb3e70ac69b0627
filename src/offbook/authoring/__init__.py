"""What authors do with a story: try it, check it, review it, and keep its logs."""
