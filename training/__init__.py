"""Trains the weights of the `strong` house bot. Not installed, and not needed to run the site."""
