"""The interface of weiss-sim 0.2.0, on this server: ``import weiss_client.compat as weiss_sim``."""

from . import _buffers, _cards, _profiles, _specs, rl, weiss_sim

_public = {
    **{name: getattr(weiss_sim, name) for name in weiss_sim.__all__ if "_ENCODING_" not in name},
    **{name: getattr(rl, name) for name in rl.__all__},
    **{kind.__name__: kind for kind in _buffers.CLASSES.values()},
    "card_numbers": _cards.card_numbers,
    "make_eval_pool": _profiles.make_eval_pool,
    "make_train_pool": _profiles.make_train_pool,
    "spec_bundle": _specs.spec_bundle,
}
globals().update(_public)
__all__ = sorted(_public)
__version__ = _specs.INTERFACE_VERSION
