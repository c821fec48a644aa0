/* What differs between compilers and CPUs. */
#ifndef PD_PLATFORM_H
#define PD_PLATFORM_H

#include <stdint.h>

#if defined(__x86_64__) || (defined(_M_X64) && !defined(_M_ARM64EC))
#define PD_X86 1
#elif (defined(__aarch64__) && !defined(__AARCH64EB__)) || defined(_M_ARM64)
#define PD_NEON 1
#endif

#ifdef _MSC_VER
#define PD_ALIGNED __declspec(align(64))
#else
#define PD_ALIGNED __attribute__((aligned(64)))
#endif

/* A hint to fetch a cache line into the second level. Any address will do. */
#if defined(__GNUC__) || defined(__clang__)
#define PD_PREFETCH(address) __builtin_prefetch((const void *)(address), 0, 2)
#elif defined(PD_X86)
#include <xmmintrin.h>
#define PD_PREFETCH(address) _mm_prefetch((const char *)(address), _MM_HINT_T1)
#else
#define PD_PREFETCH(address) ((void)(address))
#endif

#if defined(__GNUC__) || defined(__clang__)
#define PD_UNUSED __attribute__((unused))
#else
#define PD_UNUSED
#endif

#if defined(__clang__)
#define PD_INLINE static inline __attribute__((always_inline, unused))
#define PD_UNROLL _Pragma("unroll")
#define PD_UNROLL_BY_EIGHT _Pragma("unroll 8")
#elif defined(__GNUC__)
#define PD_INLINE static inline __attribute__((always_inline))
#define PD_UNROLL _Pragma("GCC unroll 16")
#define PD_UNROLL_BY_EIGHT _Pragma("GCC unroll 8")
#else
#define PD_INLINE static __forceinline
#define PD_UNROLL
#define PD_UNROLL_BY_EIGHT
#endif

/* Keeps the build quick: the compiler would otherwise make one vast function. */
#ifdef _MSC_VER
#define PD_APART static __declspec(noinline)
#else
#define PD_APART static __attribute__((noinline))
#endif

/* The number of the lowest bit that is set, by a de Bruijn sequence. */
PD_INLINE int pd_lowest_bit(uint32_t bits) {
    static const uint8_t bit[32] = {0,  1,  28, 2,  29, 14, 24, 3, 30, 22, 20, 15, 25, 17, 4,  8,
                                    31, 27, 13, 23, 21, 19, 16, 7, 26, 12, 18, 6,  11, 5,  10, 9};
    return bit[(uint32_t)((bits & (0u - bits)) * UINT32_C(0x077CB531)) >> 27];
}

#endif
