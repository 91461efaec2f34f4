"""How to reach and fill in each form. Every module here is read, so an app adds a file of its own.

    @case("clubs/new.html", "clubs:create")
    def new_club():
        return Visit("/clubs/new/", make.user(), {"name": "Thursdays"})

The first argument is the template that has the form's `{% csrf_token %}`, with "#2" for its second one, or
None for a form of Django's. The second is the name of the route that the form is sent to.
"""

from dataclasses import dataclass, field

CASES = []


@dataclass
class Visit:
    page: str
    user: object = None
    # What is typed, and the name and value of the button that is pressed, where it has them.
    values: dict = field(default_factory=dict)
    # A field, a button's name or value, or an address, which tells the form from others of its template.
    having: str | None = None
    # False for a form that stores nothing.
    stores: bool = True
    # For a form that is shown in answer to another: what is sent with the page's last form to get there.
    first: dict | None = None


def case(template, route):
    def register(visit):
        source = template and (template if "#" in template else f"{template}#1")
        CASES.append((source, route, visit))
        return visit

    return register
