/* Runs a built C or C++ program many times in one process, for _process/warm.py.
 *
 * This is preloaded into the very executable that fresh runs use, and takes over before the
 * program's constructors. It notes all writable memory, that of the libraries too. Each case starts
 * from a copy of that and ends by the C library's own exit, so globals, heap and streams are as
 * new. What lies outside memory, native.py keeps out of the program's reach.
 */
#define _GNU_SOURCE
#undef _FORTIFY_SOURCE /* It would refuse a jump to another stack. */
#include <dlfcn.h>
#include <fcntl.h>
#include <limits.h>
#include <malloc.h>
#include <setjmp.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <time.h>
#include <ucontext.h>
#include <unistd.h>

#if !defined(__GLIBC__) || !defined(__linux__) || defined(__powerpc__)
#error "this needs the usual start of glibc on Linux"
#endif

enum {
    MOST_REGIONS = 128,
    MOST_SPANS = 4096,
    MOST_INPUT = 1 << 16,
    MOST_OUTPUT = 1 << 19,  /* After so much, a batch takes no further case. */
    SPARE_HEAP = 1 << 20,   /* So that few cases have to move the break. */
    DIRTY_STACK = 16 << 10, /* About what the loader leaves for a fresh process. */
    GUARD = 256 << 20,      /* A large array on the stack must not leap over it. */
    FEWEST_DROPPED = 4,     /* Pages. Fewer are sooner copied. */
    BATCH_MICROSECONDS = 50000,
};

typedef int Main(int, char **, char **);
typedef int Start(Main *, int, char **, void *, void *, void *, void *);

typedef struct {
    char *start, *saved;
    size_t pages;
    unsigned char *used; /* For each page, whether it is copied. The others began as zeros. */
} Region;

/* Pages to copy from `saved` or, without that, to drop, which makes them zeros again. */
typedef struct {
    char *start, *saved;
    size_t size;
} Span;

/* The `_RECORD` of warm.py. */
typedef struct {
    uint32_t input_size, ended, failed, microseconds, output_end;
} Record;

/* It lies in memory of its own, which is not put back. */
static struct {
    Start *start;
    Main *main;
    char **argv;
    void *init, *fini, *rtld_fini, *stack_end;
    size_t page, stack_size;
    char *stack, *heap_end;
    Region regions[MOST_REGIONS];
    Span spans[MOST_SPANS];
    int region_count, span_count;
    int batch, status, counts_faults;
    long faults;
    char *input; /* The content of the program's standard input. */
    uint64_t cases;
    jmp_buf loop, program;
} *server;

/* Contestants call functions of their own `read` and `write`, so this file uses neither name. */
static void need(int condition) {
    if (!condition) syscall(SYS_exit_group, 1);
}

static void *reserve(size_t size, int access) {
    void *memory = mmap(NULL, size, access, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    need(memory != MAP_FAILED);
    return memory;
}

static void *share(int file, size_t size) {
    void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    need(memory != MAP_FAILED);
    return memory;
}

static uint64_t microseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000 + (uint64_t)now.tv_nsec / 1000;
}

static void note_used_pages(Region *region) {
    unsigned char resident[4096];
    for (size_t first = 0; first < region->pages; first += sizeof resident) {
        size_t count = region->pages - first;
        if (count > sizeof resident) count = sizeof resident;
        need(!mincore(region->start + first * server->page, count * server->page, resident));
        for (size_t i = 0; i < count; i++) region->used[first + i] |= resident[i] & 1;
    }
}

static void save_region(char *start, size_t size, int is_file) {
    need(server->region_count < MOST_REGIONS);
    size_t page = server->page, pages = size / page;
    Region *region = &server->regions[server->region_count++];
    *region = (Region){start, reserve(size, PROT_READ | PROT_WRITE), pages,
                       reserve(pages, PROT_READ | PROT_WRITE)};
    madvise(start, size, MADV_NOHUGEPAGE);
    memset(region->used, is_file, pages);
    note_used_pages(region);
    for (size_t i = 0; i < pages; i++)
        if (region->used[i]) memcpy(region->saved + i * page, start + i * page, page);
}

/* Copying a page is quicker than faulting it in again, and dropping one that was not touched is
 * free. Which are used decides only the speed: every page is either copied or dropped. */
static void plan_spans(void) {
    server->span_count = 0;
    for (int i = 0; i < server->region_count; i++) {
        Region *region = &server->regions[i];
        note_used_pages(region);
        for (size_t first = 0, end; first < region->pages; first = end) {
            int used = region->used[first];
            for (end = first; end < region->pages && region->used[end] == used;) end++;
            size_t offset = first * server->page;
            char *saved = used || end - first < FEWEST_DROPPED ? region->saved + offset : NULL;
            need(server->span_count < MOST_SPANS);
            server->spans[server->span_count++] =
                (Span){region->start + offset, saved, (end - first) * server->page};
        }
    }
}

static long page_faults(void) {
    struct rusage usage;
    need(!getrusage(RUSAGE_THREAD, &usage));
    return usage.ru_minflt + usage.ru_majflt;
}

static void restore_memory(void) {
    if (sbrk(0) != server->heap_end)
        need(syscall(SYS_brk, server->heap_end) == (long)server->heap_end);
    server->cases++;
    if (!(server->cases & (server->cases - 1))) plan_spans();
    /* A page that was dropped cannot be touched without a fault. */
    long faults = page_faults();
    int untouched = server->counts_faults && faults == server->faults;
    server->faults = faults;
    for (Span *span = server->spans; span < server->spans + server->span_count; span++) {
        if (span->saved) memcpy(span->start, span->saved, span->size);
        else if (!untouched) need(!madvise(span->start, span->size, MADV_DONTNEED));
    }
}

void _exit(int status) {
    server->status = status;
    _longjmp(server->loop, 1);
}

void _Exit(int status) { _exit(status); }

/* It was registered first, so it runs last. All that exit has left to do is to flush. */
static void after_exit_handlers(int status, void *unused) {
    (void)unused;
    fcloseall();
    _exit(status);
}

/* It pauses on the program's stack, and each case goes on from there. */
static void start_program(void) {
    if (!_setjmp(server->program)) _exit(0);
    server->start(server->main, 1, server->argv, server->init, server->fini, server->rtld_fini,
                  server->stack_end);
}

/* The program cannot seek or ask for a size, so an input may lie at the end of a longer file. */
static void run_case(Record *record, const char *input) {
    need(record->input_size <= MOST_INPUT);
    size_t start = MOST_INPUT - record->input_size;
    memcpy(server->input + start, input, record->input_size);
    need(lseek(0, start, SEEK_SET) == (off_t)start);
    uint64_t began = microseconds();
    restore_memory();
    if (!_setjmp(server->loop)) _longjmp(server->program, 1);
    record->microseconds = microseconds() - began;
    record->failed = (server->status & 0xFF) != 0;
    record->output_end = lseek(1, 0, SEEK_CUR);
    record->ended = 1;
}

static void run_batch(void) {
    struct stat file;
    need(!fstat(server->batch, &file));
    uint32_t *count = share(server->batch, file.st_size);
    Record *record = (Record *)(count + 1), *end = record + *count;
    uint64_t deadline = microseconds() + BATCH_MICROSECONDS;
    for (const char *input = (char *)end;; input += record++->input_size) {
        run_case(record, input);
        if (record + 1 == end || record->output_end > MOST_OUTPUT) break;
        if (microseconds() > deadline) break;
    }
    /* The checker sees from this position whether the input was read. */
    lseek(server->batch, lseek(0, 0, SEEK_CUR) + record->input_size - MOST_INPUT, SEEK_SET);
    munmap(count, file.st_size);
}

static void make_input(void) {
    server->batch = dup(0);
    int file = syscall(SYS_memfd_create, "input", 0);
    need(server->batch > 0 && !ftruncate(file, MOST_INPUT) && dup2(file, 0) == 0);
    server->input = share(file, MOST_INPUT);
}

static void read_maps(char *text, size_t room) {
    int file = syscall(SYS_openat, AT_FDCWD, "/proc/self/maps", O_RDONLY);
    long count;
    for (; (count = syscall(SYS_read, file, text, room)) > 0; room -= count) text += count;
    need(count == 0 && room > 0);
    *text = '\0';
    syscall(SYS_close, file);
}

static void save_memory(char *maps) {
    for (char *line = maps, *end; (end = strchr(line, '\n')); line = end + 1) {
        unsigned long first, last, inode;
        char access[5];
        *end = '\0';
        need(sscanf(line, "%lx-%lx %4s %*s %*s %lu", &first, &last, access, &inode) == 4);
        if (access[1] == 'w' && (inode || !strstr(line, "[stack]")))
            save_region((char *)first, last - first, inode != 0);
    }
}

/* Zeros would hide a variable that was never set, which in a fresh process holds leftovers. */
static void make_stack(void) {
    struct rlimit limit;
    need(!getrlimit(RLIMIT_STACK, &limit) && limit.rlim_cur <= GUARD);
    size_t size = server->stack_size = limit.rlim_cur / server->page * server->page;
    server->stack = (char *)reserve(GUARD + size + GUARD, PROT_NONE) + GUARD;
    need(size > DIRTY_STACK && !mprotect(server->stack, size, PROT_READ | PROT_WRITE));
    madvise(server->stack, size, MADV_NOHUGEPAGE);
    for (size_t i = 1; i <= DIRTY_STACK; i++) server->stack[size - i] = i % 251 + 1;
    ucontext_t context;
    need(!getcontext(&context));
    context.uc_stack = (stack_t){.ss_sp = server->stack, .ss_size = size};
    makecontext(&context, start_program, 0);
    if (!_setjmp(server->loop)) setcontext(&context);
    save_region(server->stack, server->stack_size, 0);
}

int __libc_start_main(Main *main, int argc, char **argv, void *init, void *fini, void *rtld_fini,
                      void *stack_end) {
    Start *start = (Start *)dlsym(RTLD_NEXT, "__libc_start_main");
    need(start && argc == 3 && !on_exit(after_exit_handlers, NULL));
    int requests = atoi(argv[1]), replies = atoi(argv[2]);
    argv[1] = NULL;

    /* With every block on the heap, moving the break back frees all that a case took. */
    need(mallopt(M_MMAP_MAX, 0) && mallopt(M_TRIM_THRESHOLD, INT_MAX));
    void *volatile spare = malloc(SPARE_HEAP);
    free(spare);
    /* C++ builds its locale on first use, which takes as long as a case. */
    void (*classic_locale)(void) = (void (*)(void))dlsym(RTLD_DEFAULT, "_ZNSt6locale7classicEv");
    if (classic_locale) classic_locale();

    char maps[1 << 16];
    read_maps(maps, sizeof maps);
    server = reserve(sizeof *server, PROT_READ | PROT_WRITE);
    server->start = start, server->main = main, server->argv = argv;
    server->init = init, server->fini = fini;
    server->rtld_fini = rtld_fini, server->stack_end = stack_end;
    server->page = sysconf(_SC_PAGESIZE), server->heap_end = sbrk(0);
    make_input();
    make_stack();
    save_memory(maps);
    /* Some imitations of Linux do not count faults. */
    long faults = page_faults();
    *(volatile char *)reserve(server->page, PROT_READ | PROT_WRITE) = 1;
    server->counts_faults = page_faults() > faults;

    char byte = 0;
    while (syscall(SYS_write, replies, &byte, 1) == 1 && syscall(SYS_read, requests, &byte, 1) == 1)
        run_batch();
    return syscall(SYS_exit_group, 0);
}
