"""`punk duel`: bots against each other, with no site and no database."""
