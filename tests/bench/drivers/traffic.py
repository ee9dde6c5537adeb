"""The loads that every side of the lobby is given, and the figures that each side reports."""

from dataclasses import dataclass

from figures import Figures

PER_SECOND = "acks a second"
PER_CPU = "acks a server CPU second"
CLIENT_CORES = "client cores"


@dataclass(frozen=True)
class Traffic:
    connections: int
    tables: int
    # This many requests are kept unanswered on each connection.
    in_flight: int

    def __str__(self) -> str:
        return (f"{self.connections:,} connections on {self.tables:,} tables, "
                f"{self.in_flight} in flight each")


PIPELINED = Traffic(connections=64, tables=64, in_flight=16)
UNPIPELINED = Traffic(connections=1000, tables=100, in_flight=1)


def figures_of(count: int, seconds: float, server_cpu: float, client_cpu: float) -> Figures:
    return {PER_SECOND: count / seconds, PER_CPU: count / server_cpu,
            "server cores": server_cpu / seconds, CLIENT_CORES: client_cpu / seconds}
