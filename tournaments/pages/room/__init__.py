"""The pages of a tournament in a room: the organiser's desk, and a table's result."""
