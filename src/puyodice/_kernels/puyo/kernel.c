/* The chain kernel, written once for every back end. */
#include "kernel.h"

#include "backends/begin.h"
#ifdef LANES
#include "column.h"
#include "step.h"
#include "score.h"
#include "convert.h"
#include "pool.h"
#include "batch.h"
#include "single.h"

const pd_kernel PD_TABLE(pd_kernel) = {
    pack, unpack, batch_chains, batch_simulate, resolve_children, repeat,
    field_chains, field_simulate,
};
#endif
#include "backends/end.h"
