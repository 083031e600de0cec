/* billow sweep: variants of one scene, side by side in one process. */
#include "interrupt.h"
#include "run.h"
#include "variants.h"

#include <math.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_WORKERS = 256 };

/* A GPU is kept busy by runs that have about this many cells together, but by no more than so many of them. */
static const double busy_cells = 8e6, most_on_a_gpu = 8;

typedef struct Entry {
    FolderName folder;
    const char *settings[MAX_VARIED];
    Settings words; /* of its command, and then NULL */
    bw_status status;
    char *failure;
} Entry;

typedef struct Sweep {
    const Options *options;
    Variants variants;
    Entry *entries;
    bw_variant *list;
    Job base; /* the first variant that loads, with the sweep's own folder */

    pthread_mutex_t mutex; /* guards what follows, and loading scripts */
    int next, done;
} Sweep;

typedef struct Worker {
    Sweep *sweep;
    char device[16];
    int threads;
    pthread_t thread;
} Worker;

/* Clear the result's settings even if this fails. */
static bw_status options_for(const Sweep *sweep, int index, Options *own, bw_error *error) {
    *own = *sweep->options;
    own->settings = (Settings){0};
    own->earlier = sweep->base.script;
    own->resume = true;
    TRY(settings_add_all(&own->settings, &sweep->options->settings, error));
    for (int axis = 0; axis < sweep->variants.axis_count; axis++)
        TRY(settings_add(&own->settings, error, "%s", variant_setting(&sweep->variants, index, axis)));
    return BW_OK;
}

/* A name that the scene does not have fails them all. */
static bw_status open_base(Sweep *sweep, bw_error *error) {
    bw_error later;
    for (int index = 0; index < sweep->variants.count; index++) {
        Options own;
        Job job = {0};
        bw_error *cause = index == 0 ? error : &later;
        bool loads = options_for(sweep, index, &own, cause) == BW_OK && job_open(&own, &job, cause) == BW_OK;
        settings_clear(&own.settings);
        if (loads) {
            sweep->base = job;
            return BW_OK;
        }
        job_close(&job);
    }
    return error->status;
}

static bw_status write_command(const Sweep *sweep, Entry *entry, bw_error *error) {
    const Options *options = sweep->options;
    Settings *words = &entry->words;
    TRY(settings_add(words, error, "billow"));
    TRY(settings_add(words, error, "run"));
    TRY(settings_add(words, error, "--output=%s/%s", sweep->base.folder, entry->folder.text));
    for (int k = 0; k < options->settings.count; k++)
        TRY(settings_add(words, error, "--set=%s", options->settings.items[k]));
    for (int axis = 0; axis < sweep->variants.axis_count; axis++)
        TRY(settings_add(words, error, "--set=%s", entry->settings[axis]));
    TRY(options->frames ? settings_add(words, error, "--frames=%s", options->frames) : BW_OK);
    TRY(options->has_first_number ? settings_add(words, error, "--first-number=%d", options->first_number) : BW_OK);
    TRY(settings_add(words, error, "--"));
    TRY(settings_add(words, error, "%s", options->operand));
    TRY(settings_add(words, error, "%s", ""));
    free(words->items[--words->count]);
    words->items[words->count] = nullptr;
    return BW_OK;
}

static bw_status list_variants(Sweep *sweep, bw_error *error) {
    sweep->entries = calloc(sweep->variants.count, sizeof *sweep->entries);
    sweep->list = calloc(sweep->variants.count, sizeof *sweep->list);
    if (!sweep->entries || !sweep->list)
        return fail_out_of_memory(error);
    for (int index = 0; index < sweep->variants.count; index++) {
        Entry *entry = &sweep->entries[index];
        entry->folder = variant_folder(&sweep->variants, index);
        for (int axis = 0; axis < sweep->variants.axis_count; axis++)
            entry->settings[axis] = variant_setting(&sweep->variants, index, axis);
        TRY(write_command(sweep, entry, error));
        sweep->list[index] =
            (bw_variant){entry->folder.text, entry->settings, .command = (const char **)entry->words.items};
    }
    return BW_OK;
}

static bw_status save(const Sweep *sweep, bool sheet, bw_error *error) {
    const Variants *variants = &sweep->variants;
    int across = variants->axes[variants->axis_count - 1].count;
    bool is_grid = variants->axis_count > 1 && across <= 25 && variants->count / across <= 25;
    return bw_sweep_save(&(bw_sweep){sweep->base.folder, sweep->base.name, sweep->list, variants->count,
                                     variants->axis_count, is_grid ? across : 0},
                         sheet, error);
}

static void run_variant(const Worker *worker, int index) {
    Sweep *sweep = worker->sweep;
    Entry *entry = &sweep->entries[index];
    Options own;
    Job job = {0};
    bw_error error;
    int reached = -1;
    pthread_mutex_lock(&sweep->mutex);
    bw_status status = options_for(sweep, index, &own, &error);
    own.folder = strchr(entry->words.items[2], '=') + 1;
    own.sim = (bw_sim_options){.devices = worker->device, .threads = worker->threads};
    status = status == BW_OK ? job_open(&own, &job, &error) : status;
    pthread_mutex_unlock(&sweep->mutex);

    job.files.thumbnail = true;
    bool was_finished = status == BW_OK && bw_export_is_finished(job.scene, &job.files);
    if (status == BW_OK && !was_finished)
        status = run_job(&own, &job, true, &reached, &error);

    pthread_mutex_lock(&sweep->mutex);
    sweep->done += entry->status == BW_OK;
    entry->status = status;
    free(entry->failure);
    sweep->list[index].failure = entry->failure = status == BW_OK ? nullptr : strdup(error.message);
    sweep->list[index].is_finished = was_finished || (status == BW_OK && reached >= job.last_frame);
    fprintf(stderr, "%d/%d %s: %s\n", sweep->done, sweep->variants.count, entry->folder.text,
            status != BW_OK            ? error.message
            : was_finished             ? "already finished"
            : reached < job.last_frame ? "stopped"
                                       : "finished");
    job_close(&job);
    pthread_mutex_unlock(&sweep->mutex);
    settings_clear(&own.settings);
}

static void *work(void *user) {
    const Worker *worker = user;
    Sweep *sweep = worker->sweep;
    while (!interrupt_is_pending()) {
        pthread_mutex_lock(&sweep->mutex);
        int index = sweep->next++;
        pthread_mutex_unlock(&sweep->mutex);
        if (index >= sweep->variants.count)
            break;
        run_variant(worker, index);
    }
    return nullptr;
}

static int count_processors(void) {
    cpu_set_t processors;
    return sched_getaffinity(0, sizeof processors, &processors) == 0 ? CPU_COUNT(&processors) : 1;
}

/* Adds as many workers as keep the device busy and fit in half its memory. */
static bw_status staff_device(Sweep *sweep, const char *device, Worker *workers, int *count, bw_error *error) {
    const Options *options = sweep->options;
    bw_plan plan;
    TRY(bw_plan_make(sweep->base.scene, &(bw_sim_options){.devices = device}, &plan, error));
    int threads = options->sim.threads ? options->sim.threads : count_processors();
    double cells = (double)plan.grid.cells[0] * plan.grid.cells[1] * plan.grid.cells[2];
    double useful = strcmp(device, "cpu") == 0        ? threads
                    : strncmp(device, "cuda", 4) == 0 ? fmin(1 + ceil(busy_cells / cells), most_on_a_gpu)
                                                      : 1;
    double fitting = fmax((double)plan.slabs[0].device.free_memory / 2 / (double)plan.slabs[0].bytes, 1);
    int jobs = (int)fmin(options->jobs ? options->jobs : fmin(useful, fitting), sweep->variants.count);
    fprintf(stderr, "device   %s (%s): %d at a time\n", device, plan.slabs[0].device.name, jobs);
    for (int k = 0; k < jobs && *count < MAX_WORKERS; k++) {
        workers[*count] = (Worker){sweep, .threads = (int)fmax(floor((double)threads / jobs), 1)};
        snprintf(workers[(*count)++].device, sizeof workers->device, "%s", device);
    }
    return BW_OK;
}

static bw_status staff(Sweep *sweep, Worker *workers, int *count, bw_error *error) {
    bw_sim_options sim = sweep->options->sim;
    bw_plan plan;
    TRY(bw_plan_make(sweep->base.scene, &sim, &plan, error));
    /* One run is seldom worth several GPUs, but many are. */
    if (!sim.devices || strcmp(sim.devices, "auto") == 0) {
        bw_plan all;
        bw_device_info kind = plan.slabs[0].device;
        kind.id[strcspn(kind.id, ":")] = '\0';
        sim.devices = kind.id;
        plan = bw_plan_make(sweep->base.scene, &sim, &all, error) == BW_OK ? all : plan;
    }
    for (int s = 0; s < plan.slab_count; s++)
        TRY(staff_device(sweep, plan.slabs[s].device.id, workers, count, error));
    return BW_OK;
}

static bw_status run_all(Sweep *sweep, bw_error *error) {
    Worker workers[MAX_WORKERS] = {{.sweep = sweep}};
    int count = 0, started = 1;
    TRY(staff(sweep, workers, &count, error));
    TRY(save(sweep, false, error));
    interrupt_catch();
    while (started < count && pthread_create(&workers[started].thread, nullptr, work, &workers[started]) == 0)
        started++;
    work(&workers[0]);
    while (started > 1)
        pthread_join(workers[--started].thread, nullptr);
    /* What ran out of memory beside others may fit alone. */
    workers[0].threads = sweep->options->sim.threads;
    for (int index = 0; index < sweep->variants.count && count > 1 && !interrupt_is_pending(); index++)
        if (sweep->entries[index].status == BW_ERROR_DEVICE)
            run_variant(&workers[0], index);
    return save(sweep, true, error);
}

static bw_status sum_up(const Sweep *sweep, double seconds, bw_error *error) {
    const Entry *first = nullptr;
    int failed = 0, finished = 0, count = sweep->variants.count;
    for (int index = 0; index < count; index++) {
        finished += sweep->list[index].is_finished;
        if (sweep->entries[index].status != BW_OK && failed++ == 0)
            first = &sweep->entries[index];
    }
    fprintf(stderr, "%d of %d variants are finished in %s, after %s\n", finished, count, sweep->base.folder,
            format_duration(seconds).text);
    return first ? fail(error, first->status, "%d of %d variants failed; the first is %s: %s", failed, count,
                        first->folder.text, first->failure ? first->failure : "out of memory")
                 : BW_OK;
}

static bw_status sweep_all(Sweep *sweep, bw_error *error) {
    double start = seconds_now();
    if (sweep->options->sim.cluster)
        return fail(error, BW_ERROR_INPUT, "a sweep runs in one process; start it without mpirun");
    TRY(variants_parse(&sweep->options->varied, &sweep->variants, error));
    TRY(open_base(sweep, error));
    TRY(list_variants(sweep, error));
    TRY(run_all(sweep, error));
    return sum_up(sweep, seconds_now() - start, error);
}

bw_status command_sweep(const Options *options, bw_error *error) {
    signal(SIGPIPE, SIG_IGN);
    Sweep sweep = {options, .mutex = PTHREAD_MUTEX_INITIALIZER};
    bw_status status = sweep_all(&sweep, error);
    for (int index = 0; sweep.entries && index < sweep.variants.count; index++) {
        settings_clear(&sweep.entries[index].words);
        free(sweep.entries[index].failure);
    }
    free(sweep.entries);
    free(sweep.list);
    job_close(&sweep.base);
    variants_free(&sweep.variants);
    return status;
}
