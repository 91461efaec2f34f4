"""The variants of a new site. The values are spelled out: a migration must not follow later code."""

from typing import Any

from django.db import migrations

VARIANTS: list[tuple[str, str, str, str, str, range, dict[str, Any]]] = [
    (
        "standard",
        "Standard",
        "Punk as Mike Church wrote it.",
        "Standardna",
        "Punk kako ga je smislio Majk Čerč.",
        range(2, 11),
        {},
    ),
    (
        "short",
        "Short game",
        "Five ranks, four rounds at most, and the first to 12 points wins.",
        "Kratka partija",
        "Karte od keca do petice, najviše četiri deljenja, a pobeđuje ko prvi skupi 12 bodova.",
        range(2, 7),
        {"top_rank": 5, "target": 12},
    ),
    (
        "no-target",
        "No target",
        "Every round is played, and the most points win.",
        "Bez cilja",
        "Igraju se sva deljenja, a pobeđuje ko ima najviše bodova.",
        range(2, 11),
        {"target": None},
    ),
    (
        "no-keeping",
        "No keeping",
        "Every round starts with a whole new hand.",
        "Bez zadržavanja",
        "Svako deljenje počinje potpuno novim kartama.",
        range(2, 11),
        {"max_keep": 0},
    ),
    (
        "face-down",
        "Face-down discards",
        "Discards and the surplus stay hidden, so counting cards is harder.",
        "Skriveno odbacivanje",
        "Odbačene karte i višak ostaju skriveni, pa je teže brojati karte.",
        range(2, 11),
        {"open_discards": False},
    ),
]


def add_variants(apps: Any, schema_editor: Any) -> None:
    variants, rules = (
        apps.get_model("games", "Variant").objects,
        apps.get_model("games", "VariantRules").objects,
    )
    for slug, name, description, name_sr, description_sr, counts, changes in VARIANTS:
        texts = {
            "name": name,
            "description": description,
            "name_sr": name_sr,
            "description_sr": description_sr,
        }
        variant, created = variants.get_or_create(slug=slug, defaults=texts)
        if not created:
            continue
        for players in counts:
            standard = {
                "dummy": players == 2,
                "top_rank": max(7, players + 3),
                "target": 21 if players < 5 else 28,
            }
            rules.create(variant=variant, players=players, **standard | changes)


class Migration(migrations.Migration):
    dependencies = [("games", "0001_initial")]
    operations = [migrations.RunPython(add_variants, migrations.RunPython.noop)]
