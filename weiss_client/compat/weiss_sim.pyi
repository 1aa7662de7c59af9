# Written by `python tests/compat/test_stubs.py`.
from . import ACTION_SPACE_SIZE as ACTION_SPACE_SIZE
from . import ACTOR_NONE as ACTOR_NONE
from . import DECISION_KIND_NONE as DECISION_KIND_NONE
from . import OBS_LEN as OBS_LEN
from . import PASS_ACTION_ID as PASS_ACTION_ID
from . import POLICY_VERSION as POLICY_VERSION
from . import SPEC_HASH as SPEC_HASH
from . import BatchOutDebug as BatchOutDebug
from . import BatchOutMinimal as BatchOutMinimal
from . import BatchOutMinimalI16 as BatchOutMinimalI16
from . import BatchOutMinimalI16LegalIds as BatchOutMinimalI16LegalIds
from . import BatchOutMinimalNoMask as BatchOutMinimalNoMask
from . import BatchOutTrajectory as BatchOutTrajectory
from . import BatchOutTrajectoryI16 as BatchOutTrajectoryI16
from . import BatchOutTrajectoryI16LegalIds as BatchOutTrajectoryI16LegalIds
from . import BatchOutTrajectoryNoMask as BatchOutTrajectoryNoMask
from . import EnvPool as EnvPool
from . import action_spec_json as action_spec_json
from . import build_info as build_info
from . import decode_action_id as decode_action_id
from . import observation_spec_json as observation_spec_json

ACTION_ENCODING_VERSION: int
OBS_ENCODING_VERSION: int
