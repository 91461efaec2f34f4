"""The inbox, and its delivery to open pages, by mail and by push."""
