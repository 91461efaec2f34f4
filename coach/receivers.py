from accounts.services.export import register_section
from coach.services import analyses


def connect() -> None:
    register_section("analyses", analyses.exported)
