"""The processes that work behind the web server, by the names that `punk run` and /healthz use."""

# Each queue has a worker of its own, with this many threads, so that slow work never delays a bot's move.
QUEUES = {"live": 4, "default": 3, "analysis": 2}
BACKGROUND = (*QUEUES, "beat")
