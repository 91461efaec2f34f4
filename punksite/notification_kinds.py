from django.urls import reverse
from django.utils.translation import gettext, gettext_lazy

from notifications import kinds

kinds.register(
    kinds.Kind(
        name="backup_failed",
        label=gettext_lazy("A backup failed"),
        text=lambda facts: gettext("The site's backup failed. The admin site says why."),
        url=lambda facts: reverse("admin:index"),
        still_true=lambda facts: facts.reader.is_staff,
        wants_mail=lambda reader: reader.is_superuser,
    )
)
