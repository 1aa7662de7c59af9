"""The daemon, its workers, the card library and the command line. Trainers import `weiss_client`."""

__all__: list[str] = []
