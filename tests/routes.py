"""Every route of the site with real names in it, so that a test of all routes covers a new one by itself."""

import itertools
import re

from django.urls import URLResolver, get_resolver

_CHANGES_BY_ITSELF = re.compile(
    r'name="csrfmiddlewaretoken" value="\w+"|(data-now=|"now": ?)"[^"]+"|data-csrf="\w+"'
    r'|name="draft" value="\w+"'
)


def routes(patterns, prefix=""):
    for each in patterns:
        if isinstance(each, URLResolver):
            if each.app_name != "admin":
                yield from routes(each.url_patterns, prefix + str(each.pattern))
        else:
            yield prefix + str(each.pattern)


def filled(values, *, numbers, texts):
    """`values` lists what to try for a parameter, by its name or by the part before it, such as "tables/".

    Any other parameter gets all `numbers` or all `texts`.
    """
    for route in routes(get_resolver().url_patterns):
        if not route.startswith("api/schema"):
            parameters = re.findall(r"([\w-]+/)?<(?:(\w+):)?(\w+)>", route)
            choices = (
                values.get(name) or values.get(before) or (numbers if kind == "int" else texts)
                for before, kind, name in parameters
            )
            for chosen in itertools.product(*choices):
                yield "/" + re.sub(r"<[^>]+>", "{}", route.lstrip("^")).format(*chosen)


def read(client, path):
    answer = client.get(path)
    assert answer.status_code < 500, path
    body = b"".join(answer.streaming_content) if answer.streaming else answer.content
    return answer.status_code, _CHANGES_BY_ITSELF.sub("", body.decode(errors="replace"))
