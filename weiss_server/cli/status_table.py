"""A daemon's status for a terminal."""

from collections.abc import Iterable
from typing import Any

from rich import box
from rich.console import Group, RenderableType
from rich.table import Column, Table
from rich.text import Text

from weiss_client._shared.inputs import printable

_ACTIVITY = {"steps_per_second": "steps/s", "games_per_second": "games/s", "faults": "faults"}


def _cell(key: str, value: object) -> Text:
    if isinstance(value, str):
        return Text(printable(value, 60))
    assert isinstance(value, int | float)
    return Text(
        f"{value / 2**20:,.1f}" if key.endswith("bytes") else str(value) if key == "pid" else f"{value:,.0f}"
    )


def _table(headings: dict[str, str], rows: Iterable[dict[str, Any]]) -> Table:
    columns = (
        Column(heading, justify="left" if key in ("name", "state") else "right", overflow="fold")
        for key, heading in headings.items()
    )
    table = Table(*columns, box=box.SIMPLE_HEAD, pad_edge=False, collapse_padding=True)
    for row in rows:
        table.add_row(*(_cell(key, row[key]) for key in headings))
    return table


def status_table(report: dict[str, Any]) -> RenderableType:
    parts: list[RenderableType] = [
        Text(
            f"weiss-server {report['version']} at {printable(report['address'])}\n"
            f"{'Healthy' if report['healthy'] else 'NOT HEALTHY'}: "
            f"pid {report['pid']}, up {report['seconds']:,.0f} s, {report['cards']:,} cards, "
            f"{report['memory_bytes'] / 2**20:,.0f} MB and {report['shared_bytes'] / 2**20:,.0f} MB shared\n"
            f"{report['steps_per_second']:,.0f} steps and {report['games_per_second']:,.0f} games a second, "
            f"{report['faults']:,} engine faults"
            + (
                f"\nNew pools are refused: {printable(report['cards_error'])}"
                if report["cards_error"]
                else ""
            )
        ),
        _table(
            {"index": "worker", "pid": "pid", "state": "state", "restarts": "restarts", "envs": "envs"}
            | {"memory_bytes": "MB"},
            (worker | {"state": "running" if worker["running"] else "down"} for worker in report["workers"]),
        ),
    ]
    if report["published"]:
        networks = {"name": "network", "version": "version", "client": "client", "seconds": "seconds ago"}
        parts.append(_table(networks | {"width": "width", "shared_bytes": "MB"}, report["published"]))
    if not report["pools"]:
        return Group(*parts, "No pools are open.")
    tenants = {"id": "client", "name": "name", "pools": "pools", "num_envs": "envs"} | _ACTIVITY
    pools = {"id": "pool", "client": "client", "num_envs": "envs", "steps": "steps", "games": "games"}
    return Group(
        *parts,
        _table(tenants, report["tenants"]),
        _table(
            pools | {"faults": "faults", "steps_per_second": "steps/s", "shared_bytes": "MB"},
            (pool | {"id": f"{pool['id']}{' (lost)' * bool(pool['lost'])}"} for pool in report["pools"]),
        ),
    )
