"""Django's PostgreSQL backend, made to come back at once after the server restarts."""
