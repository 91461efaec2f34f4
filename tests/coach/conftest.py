import pytest


@pytest.fixture(autouse=True)
def _few_deals(monkeypatch):
    monkeypatch.setattr("coach.estimate.review._MOST_DEALS", 12)
    monkeypatch.setattr("coach.estimate.choices._QUICK_HANDS", 200)
