"""All mail leaves through an outbox: a row written with its cause, and tried until a server takes it."""
