"""The guest's end of the socket to the host."""

import socket
from os import _exit, getpid
from threading import RLock

from autograder.sandbox.protocol import wire


class Channel:
    """Sends and receives whole messages. The process ends when the host closes its end.

    A thread that asks the host something must hold `lock` until it has the answer.
    """

    def __init__(self, channel: socket.socket) -> None:
        channel.setblocking(True)
        self.lock = RLock()
        self._channel = channel
        self._pid = getpid()

    def send(self, message: bytes) -> None:
        if getpid() != self._pid:  # unconfined code has forked, and only the parent may reply
            _exit(0)
        with self.lock:
            self._channel.sendall(message)

    def receive(self) -> wire.Decoder:
        with self.lock:
            tree_size, data_size = wire.HEADER.unpack(self._read(wire.HEADER.size))
            return wire.Decoder(self._read(tree_size + data_size), tree_size, is_from_host=True)

    def _read(self, size: int) -> bytes:
        data = b""
        while len(data) < size:
            data += self._channel.recv(size - len(data), socket.MSG_WAITALL) or _exit(0)
        return data
