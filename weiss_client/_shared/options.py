"""A pool's options. The client checks them, and the daemon checks them again."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

Icon = Literal["soul", "return", "pool", "comeback", "draw", "shot", "treasure", "gate", "standby", "choice"]
Legal = Literal["mask", "ids", "both", "none"]
Autoreset = Literal["same_step", "next_step", "disabled"]
OnIllegal = Literal["raise", "lose", "ignore"]
Visibility = Literal["public", "full"]
MAX_WORKERS = 1024
Finite = Annotated[float, Meta(ge=-1e30, le=1e30)]


class Rules(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """Curriculum switches. The defaults are the whole game."""

    #: Stage moves in a main phase. Four reach any arrangement.
    max_moves_per_turn: Annotated[int, Meta(ge=0, le=255)] = 4
    allow_concede: bool = False
    #: Whether characters and events can be played from hand.
    allow_character: bool = True
    allow_event: bool = True
    #: A phase that is off is skipped, and nothing triggers at its beginning.
    enable_mulligan: bool = True
    enable_clock_phase: bool = True
    enable_climax_phase: bool = True
    enable_side_attacks: bool = True
    enable_direct_attacks: bool = True
    #: Without trigger checks, attacks give no stock either.
    enable_triggers: bool = True
    #: Icons that do nothing in a trigger check.
    disabled_icons: tuple[Icon, ...] = ()
    #: The whole counter step, and Backup alone.
    enable_counters: bool = True
    enable_backup: bool = True
    enable_encore: bool = True
    enable_auto_abilities: bool = True
    enable_activated_abilities: bool = True
    enable_continuous_abilities: bool = True
    enable_refresh_penalty: bool = True
    #: Without it, the bottom card of the clock goes to the level zone.
    enable_level_up_choice: bool = True
    enforce_color_requirement: bool = True
    #: Without it, cards are played for nothing. Abilities still have their costs.
    enforce_cost_requirement: bool = True


class Reward(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    terminal_win: Finite = 1.0
    terminal_loss: Finite = -1.0
    terminal_draw: Finite = 0.0
    #: For each point of uncanceled damage, the seat that takes it loses this much and the other gains it.
    damage_reward: Finite = 0.0


class Record(Struct, frozen=True, forbid_unknown_fields=True):
    """Where and how often a pool saves replays."""

    directory: Annotated[str, Meta(min_length=1)]
    #: The share of finished episodes that are saved.
    rate: Annotated[float, Meta(ge=0, le=1)] = 1.0
    #: In place of the whole replay, one for each of these seats, with only what that seat saw.
    seats: Annotated[tuple[Literal[0, 1], ...], Meta(min_length=1)] | None = None
    compress: bool = True


class PoolOptions(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """See `Server.pool`, which has the defaults."""

    num_envs: Annotated[int, Meta(ge=1, le=2**31 - 1)]
    batch_size: Annotated[int, Meta(ge=1)]
    allow_unsupported: bool
    seed: Annotated[int, Meta(ge=0)]
    spec_version: Literal[1, 2]
    obs_dtype: Literal["int16", "int32"]
    legal: Legal
    autoreset: Autoreset
    first_player: Literal["random", 0, 1]
    copy: bool
    skip_forced: bool
    on_illegal: OnIllegal
    visibility: Visibility
    max_decisions: Annotated[int, Meta(ge=1, le=1_000_000)]
    rules: Rules
    reward: Reward
    #: Whether the ring has room for the records of finished games.
    records: bool

    def __post_init__(self) -> None:
        if self.seed >= 1 << 64:
            raise ValueError("seed: Expected `int` < 2**64")
        if self.batch_size > self.num_envs:
            raise ValueError(f"batch_size: Expected at most num_envs, {self.num_envs}")
        if self.spec_version == 2 and self.obs_dtype != "int16":
            raise ValueError("obs_dtype: it is for spec_version 1, since each field of 2 has its own type")
