"""People, guests and their bots: who someone is and how they prove it."""
