"""Web Push: subscriptions, messages, and the queue that sends them."""
