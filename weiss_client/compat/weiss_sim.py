"""The names that weiss-sim keeps in its extension module."""

from . import _layouts, _pool, _specs

_public = {
    **_specs.CONSTANTS,
    **{layout.out.__name__: layout.out for layout in _layouts.ALL},
    "EnvPool": _pool.EnvPool,
    "action_spec_json": _specs.action_spec_json,
    "build_info": _specs.build_info,
    "decode_action_id": _specs.decode_action_id,
    "decode_factorized_action_id": _specs.decode_factorized_action_id,
    "encode_factorized_action": _specs.encode_factorized_action,
    "observation_spec_json": _specs.observation_spec_json,
}
globals().update(_public)
__all__ = sorted(_public)
__version__ = _specs.INTERFACE_VERSION
