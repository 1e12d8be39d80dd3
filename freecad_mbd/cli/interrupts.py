"""Ctrl-C for a process that is busy in compiled code, where Python would not see it for seconds."""

from __future__ import annotations

import os
import signal
import socket
import threading
import time

INTERRUPTED = 130
GRACE = 0.5  # s in which the command can still stop by itself, and tidy up


def end_promptly_on_interrupt() -> None:
    # Python's low-level handler writes the signal's number here at once. On Windows it must be a socket.
    reader, writer = socket.socketpair()
    writer.setblocking(False)
    signal.set_wakeup_fd(writer.fileno(), warn_on_full_buffer=False)
    threading.Thread(target=_watch, args=(reader, writer), daemon=True).start()


def _watch(reader: socket.socket, writer: socket.socket) -> None:
    while reader.recv(1) != bytes([signal.SIGINT]):
        pass
    time.sleep(GRACE)
    os._exit(INTERRUPTED)
