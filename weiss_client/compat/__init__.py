"""weiss-sim 1.2.0 and 0.2.0, on this server: ``import weiss_client.compat as weiss_sim``."""

from . import (
    _batches,
    _buffers,
    _cards,
    _catalog,
    _decks,
    _env,
    _errors,
    _legal,
    _make,
    _profiles,
    _settings,
    _specs,
    _views,
    cards,
    rl,
    weiss_sim,
)

_LEAGUE = """AgentSummary ClockGreedSummary FirstPlayerBiasSummary MatchRecord rank_agents records_from_step
round_robin_schedule sample_population_schedule summarize_clock_greed_from_replay summarize_first_player_bias
summarize_records"""
_members = [
    *[_make.make, _make.fast, _make.inspect, _env.WeissEnv, _batches.ResetBatch, _batches.StepBatch],
    *[_legal.LegalActions, _views.human_decision_view, _specs.spec_bundle, *_settings.OVERRIDES],
    *[_profiles.make_pool, _profiles.make_eval_pool, _profiles.make_train_pool],
    *[_buffers.make_batch_out_debug, *_buffers.CLASSES.values()],
    *[_cards.db_info, _cards.export_card_table, _catalog.card_numbers, cards.DeckBuilder],
    *[_decks.CardRef, _decks.DeckValidationIssue, _decks.DeckValidationReport],
    *[_errors.WeissSimError, _errors.ConfigConflictError, _errors.DbMismatchError, _errors.DeckSpecError],
    *[_errors.CardLookupError, _errors.DeckValidationError, *map(_errors.league_helper, _LEAGUE.split())],
]
_public = {
    **{name: getattr(module, name) for module in (weiss_sim, rl) for name in module.__all__},
    **{member.__name__: member for member in _members},
    "DeckInput": _decks.DeckInput,
    "cards": cards,
    "export_spec_bundle": _specs.spec_bundle,
    "__version__": _specs.INTERFACE_VERSION,
}
globals().update(_public)
__all__ = sorted(_public)
