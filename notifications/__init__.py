"""The inbox, and its delivery to open pages and by mail."""
