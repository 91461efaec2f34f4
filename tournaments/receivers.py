from accounts import signals
from accounts.services.export import register_section
from games.services import endings
from tournaments.services import account_changes, account_export, results


def connect() -> None:
    """This app is installed ahead of `games`, so a closing account leaves the draw before it resigns."""
    endings.listen("tournaments", results.take)
    signals.account_closing.connect(account_changes.erase)
    signals.account_suspended.connect(account_changes.quit_everything)
    signals.guest_gone.connect(account_changes.quit_everything)
    signals.account_renamed.connect(account_changes.rename)
    register_section("tournament_entries", account_export.entries)
    register_section("tournaments_organised", account_export.organised)
    register_section("tournament_announcements", account_export.announcements)
    register_section("tournament_log", account_export.log)
