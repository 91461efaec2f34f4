"""Everything that changes a tournament. Locks are taken in the order: user, tournament, running game."""
