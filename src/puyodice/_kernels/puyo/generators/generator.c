/* Seeded boards. Case i of a seed must never change: tests pin them. Random numbers need wider
 * lanes than a back end has, so they are made by plain loops over many streams, which compilers
 * turn into the back end's vectors. */
#include "generator.h"

#include "backends/begin.h"
#ifdef LANES
#include "random_boards.h"
#include "uniform.h"

const pd_generator PD_TABLE(pd_generator) = {draw_boards, sample};
#endif
#include "backends/end.h"
