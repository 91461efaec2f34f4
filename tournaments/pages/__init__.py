"""The tournament pages. They read the models, and change things only through the services."""
