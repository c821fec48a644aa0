/* Which back ends the CPU and the operating system can run. Built with baseline flags. */
#include "kernel.h"

extern const pd_kernel pd_avx512, pd_avx2, pd_sse2, pd_neon, pd_portable;

#ifdef PD_X86
#ifdef _MSC_VER
#include <intrin.h>
#else
#include <cpuid.h>
#endif

typedef struct {
    uint32_t eax, ebx, ecx, edx;
} cpuid_leaf;

static cpuid_leaf cpuid(int leaf) {
#ifdef _MSC_VER
    int r[4];
    __cpuidex(r, leaf, 0);
#else
    unsigned r[4];
    __cpuid_count(leaf, 0, r[0], r[1], r[2], r[3]);
#endif
    cpuid_leaf result = {(uint32_t)r[0], (uint32_t)r[1], (uint32_t)r[2], (uint32_t)r[3]};
    return result;
}

/* The register sets that the operating system saves on a task switch. */
static uint32_t saved_registers(void) {
#if defined(_MSC_VER) && !defined(__clang__)
    return (uint32_t)_xgetbv(0);
#else
    uint32_t low, high;
    __asm__ volatile("xgetbv" : "=a"(low), "=d"(high) : "c"(0));
    return low;
#endif
}

static int has_all(uint32_t bits, uint32_t wanted) { return (bits & wanted) == wanted; }

/* These lists hold what avx2.c and avx512.c ask of the compiler, and all that those imply. */
static int runs_avx2(void) {
    enum { SSE3 = 1, SSSE3 = 1 << 9, SSE41 = 1 << 19, SSE42 = 1 << 20, POPCNT = 1 << 23 };
    enum { OSXSAVE = 1 << 27, AVX = 1 << 28, AVX2 = 1 << 5, XMM_YMM = 0x06 };
    return cpuid(0).eax >= 7 &&
           has_all(cpuid(1).ecx, SSE3 | SSSE3 | SSE41 | SSE42 | POPCNT | OSXSAVE | AVX) &&
           has_all(saved_registers(), XMM_YMM) && has_all(cpuid(7).ebx, AVX2);
}

static int runs_avx512(void) {
    enum { FMA = 1 << 12, F16C = 1 << 29, F = 1 << 16, DQ = 1 << 17, BW = 1 << 30 };
    enum { VBMI2 = 1 << 6, BITALG = 1 << 12, MASKS_ZMM = 0xE0 };
    const uint32_t VL = 1u << 31;
    return runs_avx2() && has_all(saved_registers(), MASKS_ZMM) &&
           has_all(cpuid(1).ecx, FMA | F16C) && has_all(cpuid(7).ebx, F | DQ | BW | VL) &&
           has_all(cpuid(7).ecx, VBMI2 | BITALG);
}
#endif

int pd_runnable_kernels(const pd_kernel **runnable) {
    int count = 0;
#if defined(PD_X86)
    if (runs_avx512()) runnable[count++] = &pd_avx512;
    if (runs_avx2()) runnable[count++] = &pd_avx2;
    runnable[count++] = &pd_sse2;
#elif defined(PD_NEON)
    runnable[count++] = &pd_neon;
#endif
    runnable[count++] = &pd_portable;
    return count;
}
