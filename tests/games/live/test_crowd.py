import asyncio

from games.live.crowd import Crowd


class Spectator(list):
    send = list.append


def test_a_large_crowd_gets_every_table_in_order_but_no_stale_moves():
    spectators = [Spectator() for _ in range(100)]

    async def play():
        writers = []
        crowd = Crowd(lambda work: writers.append(asyncio.create_task(work)))
        for kind, text in [
            ("table", "1"),
            ("moved", "stale"),
            ("social", "hi"),
            ("table", "2"),
            ("moved", "new"),
        ]:
            crowd.tell(kind, [(spectator, text) for spectator in spectators])
        assert not spectators[-1]
        await asyncio.gather(*writers)

    asyncio.run(play())

    assert spectators == [["1", "hi", "2", "new"]] * 100
