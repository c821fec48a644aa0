/* What differs between compilers and CPUs. */
#ifndef PD_PLATFORM_H
#define PD_PLATFORM_H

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

#endif
