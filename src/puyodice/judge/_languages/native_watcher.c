/* Sees where a C or C++ program is when it does not end, as watcher.py describes.
 *
 * -fsanitize-coverage=trace-pc makes every basic block call the function below. Stacks grow down,
 * so the outermost call that makes progress is the one with the highest frame.
 */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#if defined(__clang__)
#define UNWATCHED __attribute__((no_sanitize("coverage")))
#elif __has_attribute(no_sanitize_coverage)
#define UNWATCHED __attribute__((no_sanitize_coverage))
#else
#error "this compiler would watch the watcher"
#endif

enum { MOST_PLACES = 256, BLOCKS_FOR_A_LOOK_AT_THE_CLOCK = 1024, WATCHED_BLOCKS = 4000000 };
enum { GROWN_STACK = 1 << 20 };

static double start;
static long blocks, watched;
static uintptr_t outermost, places[MOST_PLACES];
static int count, report;

UNWATCHED static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec + time.tv_nsec / 1e9;
}

UNWATCHED static void begin(void) {
    start = now() + atof(getenv("PUYODICE_WATCH"));
    report = dup(2);
    if (!freopen("/dev/null", "w", stdout) || !freopen("/dev/null", "w", stderr)) _exit(1);
}

UNWATCHED static void end(void) {
    dprintf(report, "puyodice-watch moving");
    for (int i = 0; i < count; i++) dprintf(report, " %lx", (unsigned long)places[i]);
    dprintf(report, "\n");
    _exit(0);
}

#ifdef __cplusplus
extern "C"
#endif
UNWATCHED void __sanitizer_cov_trace_pc(void) {
    if (!blocks) begin();
    int looks = ++blocks % BLOCKS_FOR_A_LOOK_AT_THE_CLOCK == 0;
    if (!watched && !(looks && now() > start)) return;
    uintptr_t frame = (uintptr_t)__builtin_frame_address(1);
    if (frame > outermost) outermost = frame, count = 0;
    if (outermost - frame > GROWN_STACK) _exit(0); /* A recursion: the sanitizers place that. */
    if (frame == outermost && count < MOST_PLACES) {
        int i = 0;
        places[count] = (uintptr_t)__builtin_return_address(0);
        while (places[i] != places[count]) i++;
        count += i == count;
    }
    if (++watched == WATCHED_BLOCKS || (looks && now() > start + 1)) end();
}
