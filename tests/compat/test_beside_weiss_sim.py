"""One program runs under the real weiss-sim 0.2.0 and under compat, and finds the same."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest


@pytest.fixture(scope="module")
def findings(peer, server, test_data):
    def run(module, environment):
        program, cards = Path(__file__).with_name("program.py"), test_data / "weiss-sim" / "cards-v1.wsdb"
        return json.loads(subprocess.check_output([sys.executable, program, module, cards], env=environment))

    return run("weiss_sim", peer), run("weiss_client.compat", os.environ | {"WEISS_ADDRESS": server.address})


def test_names_and_signatures_are_the_same(findings):
    real, ours = (found["interface"] for found in findings)
    assert sum(name.startswith("EnvPool.") for name in real) == 85
    assert ours == real | {"card_numbers": ours["card_numbers"]}


@pytest.mark.parametrize("part", ["results", "behaviour"])
def test_the_program_finds_the_same(findings, part):
    real, ours = findings
    assert ours[part] == real[part]
