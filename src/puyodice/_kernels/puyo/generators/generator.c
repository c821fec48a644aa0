/* Seeded boards. Case i of a seed must never change: tests pin them. Random numbers need wider
 * lanes than a back end has, so they are made by plain loops over many streams, which compilers
 * turn into the back end's vectors. */
#include "generator.h"

#include "backends/begin.h"
#ifdef LANES

#define GOLDEN UINT64_C(0x9E3779B97F4A7C15)

/* SplitMix64, as in _core/mixing.pxd. */
PD_INLINE uint64_t mix(uint64_t value) {
    value = (value ^ value >> 30) * UINT64_C(0xBF58476D1CE4E5B9);
    value = (value ^ value >> 27) * UINT64_C(0x94D049BB133111EB);
    return value ^ value >> 31;
}

#include "drafts.h"
#include "uniform.h"

const pd_generator PD_TABLE(pd_generator) = {draft, sample};
#endif
#include "backends/end.h"
