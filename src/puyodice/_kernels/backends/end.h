/* Ends what begin.h began. */
#ifdef PD_POP_TARGET
#pragma clang attribute pop
#endif
