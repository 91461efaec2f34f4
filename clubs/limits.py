"""How much one club, and one person, may have."""

MOST_NAME_LETTERS = 60
MOST_DESCRIPTION_LETTERS = 4000
MOST_ANNOUNCEMENT_LETTERS = 2000
MOST_REASON_LETTERS = 200

# Former members count, since their rows stay.
MOST_MEMBERS = 2000
