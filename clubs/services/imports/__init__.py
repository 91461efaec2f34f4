"""Bringing a score sheet into a club: a preview, then all of it or nothing, and a way back."""
