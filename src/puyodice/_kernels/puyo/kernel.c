/* The chain kernel, written once for every back end. */
#include "kernel.h"

#include "backends/begin.h"
#ifdef LANES
#include "column.h"
#include "step.h"
#include "score.h"
#include "placing.h"
#include "single.h"
#include "convert.h"
#include "picking.h"
#include "count.h"
#include "crowded.h"
#include "resolver.h"
#include "simulate.h"
#include "moves.h"
#include "trials.h"

const pd_kernel PD_TABLE(pd_kernel) = {
    pack, unpack, batch_chains, batch_simulate, simulate_cells,
    legal, play_moves, resolve_children, repeat, drop_on_block, find_triggers,
    field_chains, field_simulate, field_drop, field_floats,
};
#endif
#include "backends/end.h"
