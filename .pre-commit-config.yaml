# The hooks use the project's own environment, so they have the versions that CI has. Run `make build` first.
repos:
  - repo: local
    hooks:
      - id: ruff-check
        name: ruff check
        entry: .venv/bin/ruff check --fix --force-exclude
        language: system
        types_or: [python, pyi]
      - id: ruff-format
        name: ruff format
        entry: .venv/bin/ruff format --force-exclude
        language: system
        types_or: [python, pyi]
      - id: cargo-fmt
        name: cargo fmt
        entry: cargo fmt --manifest-path engine/Cargo.toml --all
        language: system
        types: [rust]
        pass_filenames: false
