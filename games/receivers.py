from accounts import signals
from accounts.services.export import register_section
from games.services import account_changes, hosting, invitations, visibility


def connect() -> None:
    signals.account_closing.connect(account_changes.quit_everything)
    signals.account_closing.connect(hosting.forget)
    signals.account_suspended.connect(account_changes.quit_everything)
    signals.guest_gone.connect(account_changes.hand_over_seats)
    signals.player_blocked.connect(account_changes.part_blocked_players)
    signals.account_renamed.connect(account_changes.rename)
    signals.access_revoked.connect(account_changes.check_sockets)
    register_section("games", account_changes.exported_games)
    register_section("invitations", invitations.exported)
    visibility.register_invitations("by name", invitations.tables_of)
