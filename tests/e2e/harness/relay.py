import contextlib
import select
import socket
import threading


def take_frame(buffer):
    """Removes the first whole frame from a bytearray and returns it with its prefix, or None."""
    length = 0
    for index, byte in enumerate(buffer[:5]):
        length |= (byte & 0x7F) << (7 * index)
        if byte < 0x80:
            end = index + 1 + length
            if len(buffer) < end:
                return None
            frame = bytes(buffer[:end])
            del buffer[:end]
            return frame
    return None


class Relay:
    """Stands between one client at a time and a server, to break things at an exact moment.

    `on_request(frame)` runs before each of the client's frames is passed on. If it returns true,
    the server still gets the frame, and the connection is cut in place of its reply.
    """

    def __init__(self, server_address, on_request):
        host, port = server_address.rsplit(":", 1)
        self._server = (host, int(port))
        self._on_request = on_request
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.address = f"127.0.0.1:{self._listener.getsockname()[1]}"
        self._ending = threading.Event()
        self._thread = threading.Thread(target=self._serve)

    def __enter__(self):
        self._thread.start()
        return self

    def __exit__(self, *_):
        self._ending.set()
        self._thread.join()
        self._listener.close()

    def _readable(self, *sockets):
        """Waits for one of the sockets. Returns none once the relay is ending."""
        while not self._ending.is_set():
            if ready := select.select(sockets, [], [], 0.05)[0]:
                return ready
        return []

    def _serve(self):
        while self._readable(self._listener):
            with self._listener.accept()[0] as client, contextlib.suppress(ConnectionError):
                with socket.create_connection(self._server) as server:
                    self._pass_on(client, server)

    def _pass_on(self, client, server):
        requests = bytearray()
        cutting = False
        while ready := self._readable(client, server):
            data = ready[0].recv(1 << 20)
            if not data or (cutting and ready[0] is server):
                return
            if ready[0] is server:
                client.sendall(data)
                continue
            requests += data
            while frame := take_frame(requests):
                cutting = self._on_request(frame) or cutting
                server.sendall(frame)
