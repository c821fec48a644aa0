/* Choosing some lanes of a vector. */

#ifdef LANES_CAN_PICK
enum { ENDS_WITH_PADDING = 0 };
PD_INLINE uint32_t chosen_lanes(lanes v) { return lanes_nonzero(v); }
#else
/* Boards cannot change lanes cheaply here, so a vector runs until all of its boards have ended. */
enum { ENDS_WITH_PADDING = 1 };
typedef int picker;
#define lanes_picker(chosen) 0
#define lanes_store_picked(to, v, chosen) ((void)(chosen), lanes_store(to, v))
#define count_chosen(chosen) ((size_t)((chosen) ? LANES : 0))
PD_INLINE uint32_t chosen_lanes(lanes v) { return lanes_any(v) ? (1u << LANES) - 1 : 0; }
#endif
