"""A user's weights, in place of some of the built-in ones."""

from collections.abc import Mapping

from puyodice._base.errors import InputError, brief, whole_number
from puyodice.puyo._batch.features import FEATURES
from puyodice.puyo._search.weights import Weights

UserWeights = Mapping[str, int | tuple[int, int]]

WEIGHT_LIMIT = 2000

# Values are summed in 16 bits. These are the most that each weight can count: among the links of a
# quiet board and a pair, in its shape, in its best trigger, and for a move.
_LINKS = {"vertical_links": 52, "horizontal_links": 52, "triples": 30, "diagonal": 60}
_LINKS |= {"gapped": 60, "lone": 72, "exposed": 48}
_SHAPE = {f"column_{column}": 13 for column in range(6)}
_SHAPE |= {"puyos": 78, "spread": 143, "bumpiness": 65, "wells": 39, "walled_off": 78, "danger": 15}
_TRIGGER = {f"rest_{name}": most for name, most in _LINKS.items()}
_TRIGGER |= {"rest_vertical_links": 48, "rest_horizontal_links": 48, "rest_triples": 24}
_TRIGGER |= {"trigger_chain": 19, "trigger_keys": 3, "second_key": 1, "third_key": 1}
_TRIGGER |= {"trigger_height": 12, "trigger_room": 4, "trigger_at_wall": 1}
_TRIGGER |= {"trigger_leftover": 74, "rest_bumpiness": 65, "no_trigger": 1}
_MOVE = {"on_trigger": 1, "beside_trigger": 1, "burn": 19}
_LINKS_AT_FIRST = dict.fromkeys(_LINKS, 78)  # The first board may pop, but it has no trigger yet.
_ROOM, _ROOM_BELOW_TRIGGER = 32_000, 12_000


def with_user_weights(defaults: Weights, given: UserWeights) -> Weights:
    """Only the order of values counts, so weights that could overflow are all scaled down."""
    if not isinstance(given, Mapping):
        raise InputError(f"weights must map the names of features to numbers, not {brief(given)}")
    weights = defaults | {name: _checked_weight(name, value) for name, value in given.items()}

    def furthest(counts: dict[str, int], sign: int) -> int:
        return sum(
            most * max(0, *(sign * w for w in weights[name])) for name, most in counts.items()
        )

    def reach(sign: int) -> float:
        trigger = furthest(_TRIGGER, sign) * max(256, *weights["inherited"]) / 256
        links = max(furthest(_LINKS, sign) + trigger, furthest(_LINKS_AT_FIRST, sign))
        return links + furthest(_SHAPE | _MOVE, sign)

    excess = max(reach(1) / _ROOM, reach(-1) / _ROOM, furthest(_TRIGGER, -1) / _ROOM_BELOW_TRIGGER)
    if excess <= 1 or not given:
        return weights
    scaled = {name: (int(a / excess), int(b / excess)) for name, (a, b) in weights.items()}
    return scaled | {"inherited": weights["inherited"]}


def _checked_weight(name: object, value: object) -> tuple[int, int]:
    if name not in FEATURES:
        raise InputError(f"weights has {brief(name)}, which is none of {', '.join(FEATURES)}")
    both = value.tolist() if hasattr(value, "tolist") else value
    both = both if isinstance(both, tuple | list) else (both, both)
    if len(both) != 2:
        raise InputError(f"the weight of {name} is one number or (early, late), not {brief(value)}")
    early, late = (
        whole_number(f"the weight of {name}", w, -WEIGHT_LIMIT, WEIGHT_LIMIT) for w in both
    )
    return early, late
