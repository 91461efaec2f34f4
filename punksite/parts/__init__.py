"""What each process of the site runs: see `punk run`."""
