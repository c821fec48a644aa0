/* The kernel's table of operations, compiled once for each instruction set. */
#include "block.h"

#include "backends/begin.h"
#ifdef LANES
#include "boards.h"
#include "expand.h"
#include "field_expand.h"
#include "simulate.h"
#include "triggers.h"

const pd_engine PD_TABLE(pd_engine) = {
    .block = PD_BLOCK,
    .bytes = bytes,
    .pack = pack,
    .unpack = unpack,
    .copy_board = copy_board,
    .set_column = set_column,
    .heights = heights,
    .hashes = hashes,
    .resolve = resolve,
    .resolve_in_place = resolve_in_place,
    .resolve_cells = resolve_cells,
    .legal = legal,
    .step = play_moves,
    .expand = expand,
    .drop_garbage = drop_garbage,
    .triggers = find_triggers,
    .field_chains = field_chains,
    .field_simulate = field_simulate,
    .field_drop = field_drop,
    .field_expand = field_expand,
};
#endif
#include "backends/end.h"
