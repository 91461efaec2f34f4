from accounts.models.safety import Block, Report
from accounts.models.token import Token
from accounts.models.user import User

__all__ = ["Block", "Report", "Token", "User"]
