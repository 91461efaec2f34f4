"""Finding finished games, and downloading them."""
