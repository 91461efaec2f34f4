from games.admin.tables import TableAdmin
from games.admin.variants import VariantAdmin

__all__ = ["TableAdmin", "VariantAdmin"]
