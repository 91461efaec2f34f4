"""Live updates: the sockets and the event stream, as plain ASGI.

A process holds copies only, never the truth.
"""
