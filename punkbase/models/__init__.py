from punkbase.models.mail import Mail

__all__ = ["Mail"]
