"""The replay browser, the viewer, and opening a file."""
