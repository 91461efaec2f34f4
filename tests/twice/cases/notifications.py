from tests import factories as make
from tests.twice.cases import Visit, case


@case("notifications/inbox.html", "notifications:inbox")
def read_all():
    ana = make.user()
    make.table([ana, make.user()], move_seconds=86400)
    return Visit("/notifications/", ana)


@case("notifications/settings.html", "notifications:channels")
def choose_channels():
    return Visit("/notifications/settings/", make.user(), {"your_move.push.was": "off"})
