"""The replay format, which pools write and `weiss_client.replays` reads."""
