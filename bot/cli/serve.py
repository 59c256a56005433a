"""`assay serve`."""

import os
from argparse import ArgumentParser, Namespace


def add_arguments(parser: ArgumentParser) -> None:
    # A host that assigns the port reaches the server from outside; otherwise a proxy or tunnel is local.
    host = os.environ.get("HOST") or ("0.0.0.0" if os.environ.get("PORT") else "127.0.0.1")
    parser.add_argument(
        "--host", default=host, help="default: $HOST; else all addresses if $PORT is set, or loopback"
    )
    parser.add_argument(
        "--port", type=int, default=os.environ.get("PORT") or 3000, help="default: $PORT, or 3000"
    )


def run(arguments: Namespace) -> int:
    import asyncio

    from bot.server.app import serve
    from bot.server.logs import configure_logging

    configure_logging()
    asyncio.run(serve(arguments.host, arguments.port))
    return 0
