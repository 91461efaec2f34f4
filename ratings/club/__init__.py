"""A club's own results: read from CSV and rated by the formula alone, with no database."""
