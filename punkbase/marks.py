"""Marks text for translation in code that must run without Django."""


def gettext_noop(message: str) -> str:
    """The extractor finds calls by this name. Whoever shows the message passes it to `gettext`."""
    return message
