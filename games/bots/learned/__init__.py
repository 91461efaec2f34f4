"""The machinery behind `strong`: many games at once, as numpy arrays.

Arrays are indexed (rank, hand, game), with rank 0 the ace. The game comes last so that every sum
over ranks or hands runs along whole rows. Training, playouts and a single move share this code.
"""
