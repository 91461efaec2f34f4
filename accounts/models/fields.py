from typing import TYPE_CHECKING, Any

from django.db import models

from accounts import names

if TYPE_CHECKING:
    _CharField = models.CharField[str, str]
else:
    _CharField = models.CharField

NAME_FORMS = {
    "name_key": names.name_key,
    "skeleton": names.skeleton,
    "lower_skeleton": names.lower_skeleton,
}


class NameFormField(_CharField):
    """A form of the username. A field, so that `bulk_create` fills it as `save` does."""

    def pre_save(self, model_instance: Any, add: bool) -> str:
        form = NAME_FORMS[self.name](model_instance.username)
        setattr(model_instance, self.attname, form)
        return form
