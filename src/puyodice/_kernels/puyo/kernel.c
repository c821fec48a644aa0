/* The chain kernel, written once for every back end. */
#include "kernel.h"

#include "backends/begin.h"
#ifdef LANES
#include "column.h"
#include "step.h"
#include "score.h"
#include "placing.h"
#include "single.h"
#include "batch/convert.h"
#include "batch/picking.h"
#include "batch/count.h"
#include "batch/crowded.h"
#include "batch/resolver.h"
#include "batch/simulate.h"
#include "batch/moves.h"
#include "batch/trials.h"

const pd_kernel PD_TABLE(pd_kernel) = {
    pack, unpack, batch_chains, batch_simulate, simulate_cells,
    legal, play_moves, resolve_children, repeat, drop_on_block, find_triggers,
    field_chains, field_simulate, field_drop, field_floats,
};
#endif
#include "backends/end.h"
