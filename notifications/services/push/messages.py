"""What a push says. It is made at each attempt, from what its reader may see by then."""

from datetime import timedelta

import orjson
from django.utils import timezone
from django.utils.crypto import salted_hmac
from django.utils.text import Truncator

from accounts.models import User
from notifications.kinds import KINDS
from notifications.models import Notification
from notifications.services import choices, inbox
from notifications.services.push.protocol import Message
from notifications.services.wording import speaking_to, word
from punkbase.host import site

# Services take 4,096 bytes, and a letter may need six in JSON.
_MOST_LETTERS = 400
# What goes stale sooner than this may wake a phone that is saving its battery.
_PRESSING = timedelta(hours=1)


def write(reader: User, row: Notification) -> Message | None:
    """Nothing, if it has been read, has gone stale or is not wanted."""
    kind = KINDS.get(row.kind)
    if not (kind and kind.push_for) or row.read_at or not choices.wants_push(reader, kind.name):
        return None
    with speaking_to(reader, reader.mail_language):
        notice = next(iter(word(reader, [row])), None)
        life = notice and (kind.push_for(notice.facts) if callable(kind.push_for) else kind.push_for)
        if not notice or not life or (left := row.created_at + life - timezone.now()) < timedelta(seconds=1):
            return None
        text, url, tag = notice.text, notice.url or "/", f"{row.kind}:{row.subject or row.pk}"
        if kind.several:
            tag = kind.name
            alike = inbox.rows(reader).filter(kind=kind.name, read_at=None)[: inbox.MOST_COUNTED]
            if (count := len(word(reader, alike))) > 1:
                text, url = kind.several(count), "/"
        shown = {
            "id": row.pk,
            "kind": kind.name,
            "title": site.current().name,
            "body": Truncator(text).chars(_MOST_LETTERS),
            "url": url,
            "tag": tag,
            "lang": reader.mail_language,
        }
    # The service can read the topic, so it names nothing and is different for each reader.
    topic = salted_hmac("push topic", f"{reader.pk} {tag}", algorithm="sha256").hexdigest()[:32]
    urgency = "high" if life <= _PRESSING else "normal"
    return Message(orjson.dumps(shown), int(left.total_seconds()), topic, urgency)
