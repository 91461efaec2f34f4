from accounts import signals
from accounts.services.export import register_section
from coach.services import analyses
from coach.services.puzzles import attempts


def connect() -> None:
    register_section("analyses", analyses.exported)
    register_section("puzzle_attempts", attempts.exported)
    signals.account_closing.connect(attempts.forget)
    signals.guest_gone.connect(attempts.hand_over)
