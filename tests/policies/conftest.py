import contextlib

import pytest
from networks import network


@pytest.fixture
def open_pool(server):
    """Opens seeded pools of layout 2, and closes them after the test."""
    defaults = {"seed": 1, "spec_version": 2, "legal": "ids"}
    with contextlib.ExitStack() as pools:
        yield lambda envs, **options: pools.enter_context(server.pool(envs, **defaults | options))


@pytest.fixture(scope="session")
def table(server):
    return server.card_table()


@pytest.fixture
def publish(server, table):
    """Publishes the random network of a seed until the test's end, and returns its file."""

    def publish(name, seed=0, **options):
        server.publish(name, file := network(table, seed), **options)
        return file

    yield publish
    for published in server.status()["published"]:
        server.unpublish(published["name"])
