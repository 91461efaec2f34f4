"""Finding positions that have one clearly best move. It needs no Django."""
