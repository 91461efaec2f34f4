"""Gets, starts and watches the processes that make up the site. Nothing here imports Django."""
