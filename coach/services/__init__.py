"""Asking for an analysis, making it, and giving hints."""
