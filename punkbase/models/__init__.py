from punkbase.models.mail import Mail
from punkbase.models.receipts import Receipt

__all__ = ["Mail", "Receipt"]
