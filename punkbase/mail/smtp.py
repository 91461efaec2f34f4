"""One attempt to hand a letter to the mail server."""

import re
from contextlib import suppress
from smtplib import SMTPDataError, SMTPRecipientsRefused, SMTPResponseException
from typing import NamedTuple

from django.core.mail import EmailMessage, get_connection

_LONGEST_REASON = 300


class Letter(NamedTuple):
    subject: str
    body: str


class NotSent(Exception):
    """`final` means that the server has refused this address or this letter for good."""

    def __init__(self, reason: str, *, final: bool) -> None:
        # A spam filter may quote the letter's link, which must not be stored.
        super().__init__(
            re.sub(r"\S*/\S*", "…", " ".join(reason.split())).replace("\0", "")[:_LONGEST_REASON]
        )
        self.final = final


def send(address: str, letter: Letter) -> None:
    server = get_connection()
    subject, headers = " ".join(letter.subject.split()), {"Auto-Submitted": "auto-generated"}
    try:
        server.open()
        EmailMessage(subject, letter.body, to=[address], headers=headers, connection=server).send()
    except SMTPRecipientsRefused as error:
        ((code, answer),) = error.recipients.values()
        raise NotSent(_reply(code, answer), final=code >= 500) from None
    except SMTPResponseException as error:
        # A refused login or sender is the host's to mend, and the letter waits for that.
        final = isinstance(error, SMTPDataError) and error.smtp_code >= 500
        raise NotSent(_reply(error.smtp_code, error.smtp_error), final=final) from None
    except OSError as error:  # Also smtplib's other errors, and those of TLS.
        raise NotSent(f"{type(error).__name__}: {error}", final=False) from None
    finally:
        # A letter that was accepted is sent, however the goodbye goes.
        with suppress(OSError):
            server.close()


def _reply(code: int, answer: bytes | str) -> str:
    return f"{code} {answer.decode(errors='replace') if isinstance(answer, bytes) else answer}"
