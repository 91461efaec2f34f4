"""The coach's sums: chances of winning, and what a choice is worth. No Django."""
