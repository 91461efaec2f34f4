from pathlib import Path

from django.core.files.uploadedfile import SimpleUploadedFile

from tests.twice.cases import Visit, case

_RECORD = (Path(__file__).parents[2] / "records/ten.json").read_text()


@case("replays/open.html", "replays:open")
def open_a_file():
    return Visit(
        "/replays/open/", None, {"file": SimpleUploadedFile("ten.json", _RECORD.encode())}, stores=False
    )


@case("replays/choose.html", "replays:open")
def choose_a_game():
    return Visit(
        "/replays/open/", None, {"text": _RECORD}, stores=False, first={"text": f"{_RECORD}\n{_RECORD}"}
    )
