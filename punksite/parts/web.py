import gc
import socket
import sys

import uvicorn
from django.conf import settings
from django.urls import get_resolver

from punkbase.child import ChildHandler
from punksite.parts.garbage import collect_by_the_clock
from punksite.parts.http import BoundedProtocol
from punksite.parts.sockets import PromptProtocol
from punksite.routing import assemble

_LARGEST_FRAME = 4096
_UNREAD_MILLISECONDS = 60_000


def run(listener: socket.socket) -> None:
    if hasattr(socket, "TCP_USER_TIMEOUT"):
        # Accepted sockets inherit this. Closing one whose client has stopped reading would wait for ever.
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_USER_TIMEOUT, _UNREAD_MILLISECONDS)
    get_resolver().check()  # imports every view now, instead of during the first request
    # What has been loaded lives for ever. Scanning it again and again would pause every socket, and would
    # make each child copy the memory that it shares.
    gc.freeze()
    # A page makes and frees thousands of small objects, few in a cycle. By default every 700 cost a scan.
    gc.set_threshold(10_000, 10, 20)
    # A thread takes the interpreter back after every query. By default, that could cost it 5 ms each time.
    sys.setswitchinterval(0.001)
    # Both are nicer than this process, so that moves come first when the cores are full.
    pages = ChildHandler("pages", niceness=5, without=[listener])
    slow = ChildHandler("slow work", niceness=8, without=[listener])
    collect_by_the_clock()
    config = uvicorn.Config(
        assemble(pages, slow),
        loop="uvloop",
        http=BoundedProtocol,
        ws=PromptProtocol,
        ws_max_size=_LARGEST_FRAME,
        # Deflate keeps buffers for every socket, and compresses one message again for each who gets it.
        ws_per_message_deflate=False,
        # uvicorn's own lines hold the query, and so a private table's key.
        log_config=None,
        access_log=False,
        server_header=False,
        proxy_headers=bool(settings.PUNK_PROXIES),
        forwarded_allow_ips=settings.PUNK_PROXIES,
        timeout_keep_alive=75,
        timeout_graceful_shutdown=2,
    )
    uvicorn.Server(config).run(sockets=[listener])
