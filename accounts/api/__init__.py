"""Account routes under /api/v1/."""
