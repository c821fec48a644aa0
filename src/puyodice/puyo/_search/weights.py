"""The weights of the native evaluation. tools/tune.py finds them.

Each has a value for the start of a game and one for its end, and moves evenly between them. A step
of a chain is worth about 400.
"""

Weights = dict[str, tuple[int, int]]

# For the longest chain from a known queue, and for the best score from an unknown one.
_TABLE = {
    # Puyos of one colour, on the board as it lies.
    "vertical_links": ((50, 55), (68, 73)),  # one on another
    "horizontal_links": ((49, 53), (59, 64)),  # side by side
    "triples": ((-2, 8), (10, 30)),  # groups of three
    "diagonal": ((5, 16), (-12, 10)),  # corner to corner
    "gapped": ((29, 11), (15, -4)),  # one cell apart in a column
    "lone": ((-37, -33), (-47, -23)),  # none of these
    "exposed": ((-29, -39), (-31, -45)),  # joined, and next to an empty cell
    # The same, of what is left when the best trigger has been fired.
    "rest_vertical_links": ((20, 25), (32, 35)),
    "rest_horizontal_links": ((62, 42), (77, 59)),
    "rest_triples": ((-1, 10), (29, 18)),
    "rest_diagonal": ((9, 9), (11, 9)),
    "rest_gapped": ((-24, 3), (-26, 3)),
    "rest_lone": ((-10, -1), (-22, -35)),
    "rest_exposed": ((44, 23), (42, 9)),
    # The shape.
    "column_0": ((48, 63), (45, 61)),  # its height
    "column_1": ((0, 23), (-2, 31)),
    "column_2": ((-14, -9), (-5, -12)),
    "column_3": ((-23, -22), (-44, -44)),
    "column_4": ((0, -34), (0, -38)),
    "column_5": ((4, 3), (-15, 3)),
    "puyos": ((30, -1), (3, -15)),
    "spread": ((3, -3), (1, -7)),  # squared distances from the mean height
    "bumpiness": ((-19, -10), (-17, -3)),  # differences between neighbours
    "wells": ((-58, -45), (-57, -62)),  # depths below both neighbours
    "walled_off": ((-43, -39), (-28, -2)),  # empty cells out of reach
    "danger": ((-31, -3), (-13, -10)),  # the last rows before death
    # The best trigger.
    "trigger_chain": ((394, 406), (407, 393)),
    "trigger_keys": ((0, 0), (0, 0)),  # the puyos that it needs
    "second_key": ((-30, -116), (-28, -130)),  # it needs a second puyo
    "third_key": ((-58, -43), (-21, -13)),
    "trigger_height": ((74, 57), (112, 102)),
    "trigger_room": ((3, -8), (2, -9)),  # free cells beside it
    "trigger_at_wall": ((-4, 26), (-2, 33)),
    "trigger_leftover": ((2, 3), (-22, -40)),
    "rest_bumpiness": ((-13, -5), (-8, -1)),
    "no_trigger": ((0, 0), (0, 0)),
    # Only for the shortlist.
    "inherited": ((283, 267), (204, 212)),  # the parent's trigger, in 256ths
    "on_trigger": ((-24, 23), (-9, 77)),  # the pair lands in its column
    "beside_trigger": ((29, 49), (2, 6)),
    "burn": ((-556, -465), (-560, -470)),  # each step that the pair sets off
}

FOR_LENGTH: Weights = {name: weight for name, (weight, _) in _TABLE.items()}
FOR_SCORE: Weights = {name: weight for name, (_, weight) in _TABLE.items()}

# Added to FOR_LENGTH for a queue that could fill the board several times. It then pays to pop what
# is of no use, to waste no puyo on a group of five, and to end with a trigger by the spawn column:
# 19 steps leave two cells to spare. Found by trials on queues of 128 pairs, not by the script.
_WITH_PLENTY = {
    "column_0": (-20, -20),
    "column_2": (0, -30),
    "column_3": (10, 30),
    "column_4": (15, 65),
    "column_5": (20, 40),
    "puyos": (-310, -200),
    "wells": (0, 35),
    "walled_off": (-80, -80),
    "trigger_chain": (800, 560),
    "trigger_height": (0, -30),
    "trigger_at_wall": (0, -100),
    "trigger_leftover": (200, 140),
    "burn": (450, 450),
}


def for_length(puyos: int, room: int) -> Weights:
    """The weights for a queue of that many puyos, on a board with that many empty cells."""
    plenty = min(max(puyos - room, 0) / (2 * room), 1)
    weights = dict(FOR_LENGTH)
    for name, (more_early, more_late) in _WITH_PLENTY.items():
        early, late = weights[name]
        weights[name] = early + int(plenty * more_early), late + int(plenty * more_late)
    return weights
