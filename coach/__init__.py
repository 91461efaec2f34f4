"""Analysis of finished games, and hints against bots."""
