# Needs Python 3.11 or later, Rust and make. Everything else is installed into .venv.
PYTHON ?= python3
CONDA ?= micromamba
CARDS_URL ?= https://github.com/CCondeluci/WeissSchwarz-ENG-DB
# The commit that the corrections and the tests were written for.
CARDS_COMMIT ?= f31eec2
BIN := .venv/bin
CARGO := --manifest-path engine/Cargo.toml
PIP_INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint constraints.txt
ENGINE := $(shell find engine -path engine/target -prune -o -type f -print)

# The tests use the cards that `make cards` has fetched, unless the variable names another folder.
ifneq ($(wildcard .test-data/cards/DB),)
export WEISS_TEST_DATA ?= $(CURDIR)/.test-data
endif

.PHONY: build demo cards peers compat-test test lint format soak every-card mutations kills server-soak docker-test ray-test browser-test frameworks-test tutorial-test bench wheel arm-wheel conda-test minimum-test clean

build: .venv/.built

# maturin installs the project, in editable form, with its dependencies at the pinned versions.
# It refuses to choose between two environments, so an active conda one is hidden from it.
.venv/.built: pyproject.toml constraints.txt $(ENGINE)
	@test -x $(BIN)/python || $(PYTHON) -m venv .venv
	@$(PIP_INSTALL) maturin cffi
	@echo 'Building the engine and installing its dependencies, which takes a few minutes the first time'
	@env -u CONDA_PREFIX VIRTUAL_ENV="$(CURDIR)/.venv" PIP_CONSTRAINT=constraints.txt \
		$(BIN)/maturin develop --release --locked --extras dev >.venv/build.log 2>&1 || { cat .venv/build.log; false; }
	@touch $@

demo: build
	$(BIN)/weiss-server demo

# The community database of real cards. Its text is the publisher's, so git ignores the folder.
cards:
	test -d .test-data/cards/.git || git init --quiet .test-data/cards
	git -C .test-data/cards fetch --quiet "$(CARDS_URL)" +HEAD:refs/remotes/origin/HEAD
	git -C .test-data/cards checkout --quiet --detach "$(CARDS_COMMIT)"

# The releases that weiss_client.compat is compared with. Each lives apart, since they share a name.
.peers/%: | build
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --no-deps --target $@ weiss-sim==$*

peers: .peers/0.2.0 .peers/1.2.0

# The tests start many Pythons. None should compile the source again, or spin up BLAS's threads. A test
# often waits for a process, so there is one more runner than there are cores.
test: build
	$(BIN)/python -m compileall -q weiss_client weiss_server
	cargo test $(CARGO) --locked --profile dev --lib
	cargo build $(CARGO) --locked --profile test --example audit --example scenes --example allocations
	PYTHONDONTWRITEBYTECODE= OPENBLAS_NUM_THREADS=1 $(BIN)/pytest --numprocesses $$(($$(nproc) + 1)) --maxprocesses 4 --dist worksteal

lint: build
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo
	cargo fmt $(CARGO) --all --check
	cargo clippy $(CARGO) --locked --all-targets -- -D warnings

format: build
	$(BIN)/ruff check --fix-only
	$(BIN)/ruff format
	cargo fmt $(CARGO) --all

# Whole programs, run under the real weiss-sim and under compat. It needs `make cards`.
compat-test: peers
	$(BIN)/pytest -m slow tests/compat

# The audit of random play, at 100,000 games.
soak: build
	WEISS_SOAK_GAMES=100000 $(BIN)/pytest tests/engine/test_random_play.py --capture=no

# Plays every exact real card, and fails if any part of an ability is never used. It needs `make cards`.
every-card: build
	WEISS_EVERY_CARD=1 $(BIN)/pytest tests/engine/test_every_card.py --capture=no

# The mutation test on every distinct exact ability, and not just a sample. It needs `make cards` too.
mutations: build
	WEISS_EVERY_CARD=1 $(BIN)/pytest tests/cards/test_mutations.py --capture=no

# Recovery, with 200 kills of workers.
kills: build
	WEISS_KILLS=200 $(BIN)/pytest tests/server/test_recovery.py -k test_kills --capture=no

# Ten minutes of trainers coming and going, then what an idle daemon and a huge pool cost.
server-soak: build
	WEISS_SOAK_SECONDS=600 $(BIN)/pytest tests/server/test_soak.py --capture=no
	$(BIN)/pytest -m slow tests/server/test_costs.py --capture=no

# Builds the image and runs the compose file.
docker-test: build
	$(BIN)/pytest -m slow tests/docker

# Matches and the rollout example on Ray clusters, whose nodes come and go.
ray-test: build
	$(PIP_INSTALL) ray
	$(BIN)/pytest -m slow tests/matches

# MaskablePPO, PyTorch, TorchRL, JAX and the examples, really run. It installs several gigabytes into .venv.
frameworks-test: build
	$(PIP_INSTALL) jax matplotlib sb3-contrib torch torchrl
	OMP_NUM_THREADS=1 $(BIN)/pytest -m slow tests/frameworks tests/test_docs.py
	$(BIN)/mypy

tutorial-test: build
	$(PIP_INSTALL) matplotlib torch
	$(BIN)/pytest -m slow tests/test_tutorial.py --capture=no

# The replay page in a browser. It needs chromium and chromedriver.
browser-test: build
	$(PIP_INSTALL) selenium
	$(BIN)/pytest -m slow tests/replays

bench: build
	$(PIP_INSTALL) matplotlib torch weiss-sim
	$(BIN)/python benchmarks/throughput.py
	$(BIN)/python benchmarks/scaling.py
	$(BIN)/python benchmarks/switching.py
	$(BIN)/python benchmarks/batch_sizes.py
	$(BIN)/python benchmarks/forks.py
	$(BIN)/python benchmarks/policies.py
	$(BIN)/python benchmarks/strength.py

# zig links against an old glibc, whatever this machine has, and for another processor too.
BUILD_WHEEL := PATH="$(CURDIR)/$(BIN):$$PATH" maturin build --release --locked --zig --compatibility manylinux_2_28 --out dist

wheel: build
	$(PIP_INSTALL) ziglang
	$(BUILD_WHEEL)

arm-wheel: build
	$(PIP_INSTALL) ziglang
	rustup target add aarch64-unknown-linux-gnu
	$(BUILD_WHEEL) --target aarch64-unknown-linux-gnu

# Between them, these use every dependency.
WHEEL_TESTS := cards/test_commands.py cards/test_deck_files.py client/test_mistakes.py client/test_snapshots.py \
	frameworks/test_gym.py server/test_commands.py server/test_lifecycle.py server/test_operation.py \
	stored/test_samples.py

# Installs the wheel into the target's environment, and runs those tests from there, so that no process imports
# this folder's packages. It takes an extra, more tests, and flags for pip.
define test-wheel
	.envs/$@/bin/python -m pip install --quiet --disable-pip-version-check \
		"$$(ls -t dist/*_$$(uname -m).whl | head -1)[$(1)]" $$(grep -E '^(hypothesis|pytest)' constraints.txt) safetensors $(3)
	cd .envs/$@ && bin/pytest --numprocesses auto --maxprocesses 4 $(addprefix "$(CURDIR)"/tests/,$(WHEEL_TESTS) $(2))
endef

# The wheel on conda-forge's newest Python, with the newest dependencies.
conda-test: wheel
	rm -rf .envs/$@
	$(CONDA) create --quiet --yes --prefix "$(CURDIR)/.envs/$@" --override-channels --channel conda-forge python pip
	$(call test-wheel,gym)

# The wheel with each dependency at the lowest version that pyproject.toml allows. PYTHON should be 3.11.
minimum-test: wheel
	$(PYTHON) -m venv --clear .envs/$@
	grep -oE '[a-z0-9-]+>=[0-9.]+' pyproject.toml | sed 's/>=/==/' >.envs/$@/minimum.txt
	$(call test-wheel,pettingzoo,frameworks/test_pettingzoo.py,--constraint .envs/$@/minimum.txt)

clean:
	rm -rf .envs .peers .venv dist engine/target weiss_client/_native
