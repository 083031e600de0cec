/* The CPU back end: OpenMP threads over chunks of planes. Every call finishes before it returns. */
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "cpu/entries.h"
#include "sim/error.h"

/* Waking a thread costs about as much as this many cells. */
enum { CELLS_A_THREAD = 4096, PIXELS_A_CHUNK = 128 };
enum { PAGE = 4096, HUGE_PAGE = 2 << 20, STAGGER = PAGE + 320 };

/* Of plume steps, for each thread. */
static const double cells_a_second = 20e6;

typedef struct Kernels {
    const char *name;
    const bw_cpu_entry *sets[BW_SET_COUNT];
} Kernels;

typedef struct Cpu {
    bw_device base;
    Kernels kernels;
    int threads;
    unsigned buffers;
    bw_tally tally;
} Cpu;

static Kernels best_kernels(void) {
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") && !getenv("BILLOW_CPU_BASELINE"))
        return (Kernels){"AVX2", {bw_cpu_sim_avx2, bw_cpu_render_avx2}};
#endif
    return (Kernels){"baseline instructions", {bw_cpu_sim_baseline, bw_cpu_render_baseline}};
}

static int thread_count(bw_device_choice choice) {
    int threads = choice.threads;
    if (threads == 0) {
        /* OpenMP's figure already allows for a launcher that binds ranks to processors. */
        int share = (int)sysconf(_SC_NPROCESSORS_ONLN) / choice.processes;
        threads = omp_get_max_threads() < share ? omp_get_max_threads() : share;
    }
    return threads > choice.slabs ? threads / choice.slabs : 1;
}

static int count(bool, bw_error *) { return 1; }

/* Leaves `value` alone if no line of the file starts with `key`. */
static void look_up(const char *path, const char *key, char *value, size_t size) {
    FILE *file = fopen(path, "re");
    if (!file)
        return;
    for (char line[256]; fgets(line, sizeof line, file);)
        if (strncmp(line, key, strlen(key)) == 0) {
            const char *rest = line + strlen(key) + strspn(line + strlen(key), " \t:");
            snprintf(value, size, "%.*s", (int)strcspn(rest, "\n"), rest);
            break;
        }
    (void)fclose(file);
}

static bw_status describe(bw_device_choice choice, bw_device_info *info, bw_error *) {
    char available[32] = "";
    snprintf(info->name, sizeof info->name, "CPU");
    look_up("/proc/cpuinfo", "model name", info->name, sizeof info->name);
    look_up("/proc/meminfo", "MemAvailable", available, sizeof available);
    info->memory = (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE);
    info->free_memory = *available ? strtoull(available, nullptr, 10) * 1024 : info->memory;
    int threads = thread_count(choice);
    info->speed = threads * cells_a_second;
    snprintf(info->notes, sizeof info->notes, "%d thread%s, %s", threads, threads == 1 ? "" : "s", best_kernels().name);
    return BW_OK;
}

static bw_status open_device(bw_device_choice choice, bw_device **device, bw_error *error) {
    Cpu *cpu = malloc(sizeof *cpu);
    if (!cpu)
        return bw_out_of_memory(error);
    *cpu = (Cpu){.base.backend = &bw_cpu_backend, .kernels = best_kernels(), .threads = thread_count(choice)};
    *device = &cpu->base;
    return BW_OK;
}

static void close_device(bw_device *device) { free(device); }

/* Large buffers ask for huge pages, and start at staggered offsets so that the same cell of different fields does
 * not fall into one cache set. The allocation's own address is kept just before the buffer. */
static void *allocate(bw_device *device, size_t bytes) {
    Cpu *cpu = (Cpu *)device;
    bool large = bytes >= HUGE_PAGE;
    size_t lead = 64 + (large ? (size_t)(cpu->buffers++ % 32) * STAGGER : 0);
    void *memory = nullptr;
    if (posix_memalign(&memory, large ? HUGE_PAGE : 64, lead + bytes) != 0) {
        bw_fail(&device->error, BW_ERROR_DEVICE, "cpu is out of memory: %zu more bytes were needed", bytes);
        return nullptr;
    }
    if (large)
        (void)madvise(memory, lead + bytes, MADV_HUGEPAGE);
    char *buffer = (char *)memory + lead;
    memcpy(buffer - sizeof memory, &memory, sizeof memory);
    /* A page lies nearest to the thread that first touches it. */
#pragma omp parallel for num_threads(cpu->threads) schedule(static) if (large)
    for (size_t at = 0; at < bytes; at += PAGE)
        memset(buffer + at, 0, bytes - at < PAGE ? bytes - at : PAGE);
    return buffer;
}

static void release(bw_device *, void *buffer) {
    if (buffer)
        free(((void **)buffer)[-1]);
}

static void launch(bw_device *device, const bw_launch *work) {
    Cpu *cpu = (Cpu *)device;
    if (device->error.status != BW_OK)
        return;
    const bw_cpu_entry *entry = &cpu->kernels.sets[work->set][work->entry];
    const Range *range = &work->range;
    int cells = range->size[0] * range->size[1], chunk = entry->shape == PIXELS ? PIXELS_A_CHUNK : BW_CHUNK;
    int64_t chunks = (cells + chunk - 1) / chunk, jobs = chunks * range->size[2];
    bool parallel =
        (int64_t)cells * range->size[2] >= (int64_t)CELLS_A_THREAD * (entry->shape == RUNS ? cpu->threads : 1);
    /* Runs cost the same everywhere, and keep to the thread whose cache holds them; other work is uneven. */
#pragma omp parallel num_threads(cpu->threads) if (parallel)
    {
        bw_tally tally = {0};
#pragma omp for schedule(static, entry->shape == RUNS ? (jobs + cpu->threads - 1) / cpu->threads : 1) nowait
        for (int64_t job = 0; job < jobs; job++) {
            int first = (int)(job % chunks) * chunk;
            entry->run(work, bw_range_plane(range, (int)(job / chunks)), first,
                       cells - first < chunk ? cells : first + chunk, &tally);
        }
#pragma omp critical(bw_cpu_tally)
        bw_tally_merge(&cpu->tally, &tally);
    }
}

static void upload(bw_device *device, bw_lane, bw_address to, const void *from, size_t bytes) {
    if (device->error.status == BW_OK)
        memcpy(bw_pointer(to), from, bytes);
}

static void download(bw_device *device, bw_lane lane, void *to, bw_address from, size_t bytes) {
    upload(device, lane, (bw_address){to, 0}, bw_pointer(from), bytes);
}

static void copy(bw_device *device, bw_lane lane, bw_address to, bw_address from, size_t bytes) {
    upload(device, lane, to, bw_pointer(from), bytes);
}

static bool connect_to(bw_device *, bw_device *) { return true; }

static void collect(bw_device *device, bw_tally *tally) {
    Cpu *cpu = (Cpu *)device;
    bw_tally_merge(tally, &cpu->tally);
    cpu->tally = (bw_tally){0};
}

/* Nothing is ever queued, so there is nothing to replay or wait for. */

static void recurring(bw_device *, bool) {}
static void pass_fence(bw_device *, bw_lane, bw_fence *) {}
static void ignore_fence(bw_device *, bw_fence *) {}

static bw_fence *create_fence(bw_device *) { return nullptr; }

static bw_status wait_for(bw_fence *, bw_error *) { return BW_OK; }

const bw_backend bw_cpu_backend = {
    .name = "cpu",
    .is_host = true,
    .count = count,
    .describe = describe,
    .open = open_device,
    .close = close_device,
    .allocate = allocate,
    .release = release,
    .allocate_pinned = allocate,
    .release_pinned = release,
    .launch = launch,
    .recurring = recurring,
    .connect = connect_to,
    .copy = copy,
    .upload = upload,
    .download = download,
    .create_fence = create_fence,
    .destroy_fence = ignore_fence,
    .signal = pass_fence,
    .await = pass_fence,
    .wait = wait_for,
    .collect = collect,
};
