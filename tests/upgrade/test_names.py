"""A program written against the first release still finds its names, and can call them as it did."""

import json
import pkgutil

from tests.upgrade.conftest import FILES
from tests.upgrade.names import parameters


def takes_the_same_calls(old, new):
    def by_position(each):
        return [name.rstrip("=") for name in each if not name.startswith("*")]

    def names(each):
        return {name.strip("*=") for name in each}

    def required(each):
        return {name.strip("*") for name in each if not name.endswith("=")}

    in_order = by_position(new)[: len(by_position(old))] == by_position(old)
    return in_order and names(old) <= names(new) and required(new) <= required(old)


def test_every_promised_name_imports_and_takes_its_arguments():
    faults = []
    for name, old in json.loads((FILES / "names.json").read_text()).items():
        try:
            new = parameters(pkgutil.resolve_name(name))
        except (ImportError, AttributeError):
            faults.append(f"{name} is gone")
        else:
            if not takes_the_same_calls(old, new):
                faults.append(f"{name} took {old}, and takes {new}")
    assert faults == []
