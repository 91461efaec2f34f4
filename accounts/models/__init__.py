from accounts.models.follows import Follow
from accounts.models.safety import Block, Report
from accounts.models.token import Token
from accounts.models.user import User

__all__ = ["Block", "Follow", "Report", "Token", "User"]
