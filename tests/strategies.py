"""Hypothesis strategies that several areas share."""

from hypothesis import strategies as st

from games.engine import Rules

json_values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.integers(0, 9) | st.floats() | st.text(max_size=8),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(st.text(max_size=5), inner, max_size=4),
    max_leaves=8,
)
seeds = st.binary(min_size=32, max_size=32).map(bytes.hex)


@st.composite
def rules(draw):
    players = draw(st.integers(2, 10))
    return Rules(
        players,
        dummy=players < 10 and draw(st.booleans()),
        top_rank=draw(st.integers(3, 13)),
        target=draw(st.none() | st.integers(1, 40)),
        max_keep=draw(st.none() | st.integers(0, 4)),
        open_discards=draw(st.booleans()),
    )
