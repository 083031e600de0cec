/* billow bench: the problems of problems.h, timed by the host's clock through the public API. */
#include <errno.h>
#include <ftw.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "figures.h"
#include "problems.h"

/* Above LARGEST_WHOLE, the plume is grown at COARSE and timed for a few steps. */
enum { REPEATS = 11, LARGEST_WHOLE = 512, COARSE = 256, FEW_STEPS = 50 };

typedef struct Bench {
    const Options *options;
    int resolution;
    bw_script *script;
    bw_sim *sim;
    bw_renderer *renderer;
    bw_staging *staging;
    bw_exporter *exporter;
    float *fields[BW_FIELD_W + 1]; /* on the host */
    bool is_mid_frame;
    Figures figures;
} Bench;

static int compare(const void *p, const void *q) {
    return (*(const double *)p > *(const double *)q) - (*(const double *)p < *(const double *)q);
}

static double median(double values[REPEATS]) {
    qsort(values, REPEATS, sizeof *values, compare);
    return values[REPEATS / 2];
}

static bw_status start(Bench *b, const Problem *problem, int host_fields, bw_error *error) {
    TRY(bw_sim_create(&problem->scene, &b->options->sim, &b->sim, error));
    size_t n = b->resolution;
    for (int k = 0; k < host_fields; k++) {
        b->fields[k] = calloc(n * n * (n + 1), sizeof(float));
        if (!b->fields[k])
            return fail_out_of_memory(error);
    }
    return BW_OK;
}

static void stop(Bench *b) {
    bw_exporter_destroy(b->exporter);
    bw_staging_destroy(b->staging);
    bw_renderer_destroy(b->renderer);
    bw_sim_destroy(b->sim);
    b->exporter = nullptr;
    b->staging = nullptr;
    b->renderer = nullptr;
    b->sim = nullptr;
}

/* The L2 norms of the velocity and of its divergence, from the fields as a user would read them. */
static bw_status velocity_norms(Bench *b, double *speed, double *divergence, bw_error *error) {
    size_t n = b->resolution;
    *speed = *divergence = 0;
    for (int axis = 0; axis < 3; axis++) {
        TRY(bw_sim_read(b->sim, BW_FIELD_U + axis, b->fields[axis], error));
        for (size_t i = 0; i < n * n * (n + 1); i++)
            *speed += (double)b->fields[axis][i] * b->fields[axis][i];
    }
    for (size_t row = 0; row < n * n; row++) {
        const float *u = b->fields[0] + row * (n + 1), *v = b->fields[1] + (row + row / n) * n,
                    *w = b->fields[2] + row * n;
        for (size_t x = 0; x < n; x++) {
            double outflow = (double)u[x + 1] - u[x] + v[x + n] - v[x] + w[x + n * n] - w[x];
            *divergence += outflow * outflow;
        }
    }
    *speed = sqrt(*speed);
    *divergence = sqrt(*divergence);
    return BW_OK;
}

static void note_stages(Bench *b, const bw_stats *stats, int steps) {
    for (int stage = 0; stage < BW_STAGE_COUNT; stage++) {
        b->figures.stage_ms[stage] = stats->stage_ms[stage] / steps;
        b->figures.stage_bytes[stage] = stats->stage_bytes[stage] / steps;
    }
}

static bw_status bench_jet(Bench *b, bw_error *error) {
    Problem problem;
    set_up_jet(&problem, b->resolution);
    TRY(start(b, &problem, 4, error));
    fill_jet(b->resolution, b->fields[3]);
    bw_sim_time_stages(b->sim, true);
    double solves[REPEATS], projections[REPEATS], speed, before = 0, after;
    for (int k = 0; k < REPEATS; k++) {
        /* u and w start as the zeros of a fresh host field. */
        memset(b->fields[0], 0, sizeof(float) * b->resolution * b->resolution * (b->resolution + 1));
        for (int axis = 0; axis < 3; axis++)
            TRY(bw_sim_write(b->sim, BW_FIELD_U + axis, b->fields[axis == 1 ? 3 : 0], error));
        if (k == 0)
            TRY(velocity_norms(b, &speed, &before, error));
        bw_sim_profile(b->sim, b->options->profile);
        TRY(bw_sim_project(b->sim, error));
        solves[k] = bw_sim_stats(b->sim)->solve_ms;
        projections[k] = bw_sim_stats(b->sim)->ms;
    }
    bw_sim_profile(b->sim, false);
    TRY(velocity_norms(b, &speed, &after, error));
    add_figure(&b->figures, "ms", median(solves));
    add_figure(&b->figures, "projection_ms", median(projections));
    add_figure(&b->figures, "iterations", bw_sim_stats(b->sim)->iterations);
    add_figure(&b->figures, "divergence_left", after / before);
    note_stages(b, bw_sim_stats(b->sim), 1);
    return BW_OK;
}

static void add_frame(bw_stats *total, const bw_stats *stats, int times) {
    total->steps += times * stats->steps;
    total->iterations += times * stats->iterations;
    total->ms += times * stats->ms;
    total->exchanges += times * stats->exchanges;
    total->messages += times * stats->messages;
    total->message_bytes += times * stats->message_bytes;
    for (int stage = 0; stage < BW_STAGE_COUNT; stage++) {
        total->stage_ms[stage] += times * stats->stage_ms[stage];
        total->stage_bytes[stage] += times * stats->stage_bytes[stage];
    }
}

static bw_status advance_to(Bench *b, double time, bw_stats *total, bw_error *error) {
    const bw_stats *stats = bw_sim_stats(b->sim);
    for (*total = (bw_stats){0}; stats->time < time - 1e-9; add_frame(total, stats, 1))
        TRY(bw_sim_advance(b->sim, error));
    return BW_OK;
}

static void add_step_figures(Bench *b, const bw_stats *total) {
    add_figure(&b->figures, "ms", total->ms / total->steps);
    add_figure(&b->figures, "steps", total->steps);
    add_figure(&b->figures, "total_ms", total->ms);
    add_figure(&b->figures, "iterations", (double)total->iterations / total->steps);
    if (total->exchanges > 0) {
        add_figure(&b->figures, "exchanges", (double)total->exchanges / total->steps);
        add_figure(&b->figures, "messages", (double)total->messages / total->steps);
        add_figure(&b->figures, "message_mb", 1e-6 * (double)total->message_bytes / total->steps);
    }
}

/* It may begin and end within a frame, whose statistics then cover only a part. */
static bw_status take_steps(Bench *b, int steps, bw_stats *total, bw_error *error) {
    for (*total = (bw_stats){0}; total->steps < steps;) {
        add_frame(total, bw_sim_stats(b->sim), b->is_mid_frame ? -1 : 0);
        bool reached;
        TRY(bw_sim_step(b->sim, &reached, error));
        add_frame(total, bw_sim_stats(b->sim), 1);
        b->is_mid_frame = !reached;
    }
    return BW_OK;
}

/* In steps of their own, since the waits between stages would spoil the figures before. */
static bw_status time_stages(Bench *b, bw_error *error) {
    bw_stats total;
    bw_sim_profile(b->sim, false);
    bw_sim_time_stages(b->sim, true);
    TRY(take_steps(b, FEW_STEPS, &total, error));
    note_stages(b, &total, total.steps);
    return BW_OK;
}

static bw_status grow_plume(Bench *b, bw_stats *total, bw_error *error) {
    Problem problem;
    set_up_plume(&problem, b->resolution);
    TRY(start(b, &problem, 0, error));
    TRY(advance_to(b, 2, total, error));
    bw_sim_profile(b->sim, b->options->profile);
    return advance_to(b, 3, total, error);
}

static bw_status upsample_plume(Bench *b, bw_stats *total, bw_error *error) {
    Problem problem;
    Coarse coarse = {.resolution = COARSE};
    int resolution = b->resolution;
    set_up_plume(&problem, b->resolution = COARSE);
    TRY(start(b, &problem, COUNT(b->fields), error));
    TRY(advance_to(b, 2.5, total, error));
    for (bw_field field = 0; field < COUNT(b->fields); field++) {
        TRY(bw_sim_read(b->sim, field, b->fields[field], error));
        coarse.fields[field] = b->fields[field];
    }
    stop(b);
    set_up_plume(&problem, b->resolution = resolution);
    start_from(&problem, &coarse);
    TRY(start(b, &problem, 0, error));
    bw_sim_profile(b->sim, b->options->profile);
    return take_steps(b, FEW_STEPS, total, error);
}

static bw_status bench_plume(Bench *b, bw_error *error) {
    bw_stats total;
    bool is_whole = b->resolution <= LARGEST_WHOLE;
    if (!is_whole && b->options->sim.cluster)
        return fail(error, BW_ERROR_INPUT, "under MPI, the plume's resolution is at most %d", LARGEST_WHOLE);
    TRY(is_whole ? grow_plume(b, &total, error) : upsample_plume(b, &total, error));
    add_step_figures(b, &total);
    const bw_emitter *emitter = bw_sim_scene(b->sim)->emitters;
    if (is_whole)
        add_figure(&b->figures, "mass_kept",
                   bw_sim_stats(b->sim)->mass / (3 * emitter->density * 4 / 3 * M_PI * pow(emitter->body.radius, 3)));
    const bw_plan *plan = bw_sim_plan(b->sim);
    double bytes = 0;
    for (int s = 0; s < plan->slab_count; s++)
        bytes += (double)plan->slabs[s].bytes;
    add_figure(&b->figures, "bytes_a_cell", bytes / pow(b->resolution, 3));
    return time_stages(b, error);
}

static bw_status start_pictures(Bench *b, unsigned formats, bw_error *error) {
    Problem problem;
    set_up_plume(&problem, b->resolution);
    int *size = problem.scene.output.size;
    size[0] = b->options->size[0] ? b->options->size[0] : 1920;
    size[1] = b->options->size[1] ? b->options->size[1] : 1080;
    problem.scene.output.formats = formats;
    TRY(start(b, &problem, 0, error));
    TRY(bw_renderer_create(b->sim, &b->renderer, error));
    return bw_staging_create(b->sim, (size_t)size[0] * size[1] * 4, &b->staging, error);
}

/* Every frame is rendered, whether a picture is written or not. */
static bw_status time_files(Bench *b, unsigned formats, const char *folder, double *seconds, bw_error *error) {
    stop(b);
    TRY(start_pictures(b, formats, error));
    double begun = seconds_now();
    TRY(bw_exporter_create(b->sim, &(bw_export_options){folder, "bench", 1, .overwrite = true}, &b->exporter, error));
    while (bw_sim_stats(b->sim)->frame < bw_sim_scene(b->sim)->time.frames) {
        TRY(bw_sim_advance(b->sim, error));
        TRY(formats == BW_FORMAT_PNG ? BW_OK : bw_render_start(b->renderer, b->staging, error));
        TRY(bw_exporter_add(b->exporter, true, error));
    }
    TRY(bw_exporter_finish(b->exporter, error));
    *seconds = seconds_now() - begun;
    return BW_OK;
}

static int remove_entry(const char *path, const struct stat *, int, struct FTW *) { return remove(path); }

static bw_status bench_files(Bench *b, bw_error *error) {
    char folder[] = "billow-bench-XXXXXX";
    if (!mkdtemp(folder))
        return fail(error, BW_ERROR_FILE, "cannot make a folder here: %s", strerror(errno));
    const unsigned formats[] = {0, BW_FORMAT_PNG, BW_FORMAT_VDB};
    double seconds[COUNT(formats)] = {0};
    bw_status status = BW_OK;
    for (int k = 0; k < COUNT(formats) && status == BW_OK; k++)
        status = time_files(b, formats[k], folder, &seconds[k], error);
    bw_exporter_destroy(b->exporter);
    b->exporter = nullptr;
    nftw(folder, remove_entry, 2, FTW_DEPTH | FTW_PHYS);
    TRY(status);
    add_figure(&b->figures, "ms", 1e3 * seconds[0]);
    add_figure(&b->figures, "png_adds", seconds[1] / seconds[0] - 1);
    add_figure(&b->figures, "vdb_adds", seconds[2] / seconds[0] - 1);
    return BW_OK;
}

static bw_status bench_picture(Bench *b, bw_error *error) {
    bw_stats total;
    TRY(start_pictures(b, BW_FORMAT_PNG, error));
    const int *size = bw_sim_scene(b->sim)->output.size;
    TRY(advance_to(b, 2, &total, error));
    /* Spread over the third second, since the cost follows the smoke. */
    double times[REPEATS];
    for (int k = 0; k < REPEATS; k++) {
        const void *pixels;
        TRY(advance_to(b, 2 + k / (REPEATS - 1.0), &total, error));
        bw_sim_profile(b->sim, b->options->profile && k == REPEATS - 1);
        double begun = seconds_now();
        TRY(bw_render_start(b->renderer, b->staging, error));
        TRY(bw_staging_wait(b->staging, &pixels, error));
        times[k] = 1e3 * (seconds_now() - begun);
    }
    add_figure(&b->figures, "ms", median(times));
    add_figure(&b->figures, "slowest_ms", times[REPEATS - 1]);
    add_figure(&b->figures, "width", size[0]);
    add_figure(&b->figures, "height", size[1]);
    return BW_OK;
}

static bw_status bench_steady(Bench *b, bw_error *error) {
    Problem problem;
    bw_stats total;
    double first, last, divergence;
    set_up_steady_cells(&problem, b->resolution);
    TRY(start(b, &problem, 3, error));
    TRY(velocity_norms(b, &first, &divergence, error));
    bw_sim_profile(b->sim, b->options->profile);
    TRY(advance_to(b, 4, &total, error));
    bw_sim_profile(b->sim, false);
    TRY(velocity_norms(b, &last, &divergence, error));
    add_step_figures(b, &total);
    add_figure(&b->figures, "energy_kept", last * last / (first * first));
    return time_stages(b, error);
}

static bw_status bench_fields(Bench *b, bw_error *error) {
    Problem problem;
    set_up_jet(&problem, b->resolution);
    TRY(start(b, &problem, 1, error));
    fill_jet(b->resolution, b->fields[0]);
    double writes[REPEATS], reads[REPEATS];
    for (int k = 0; k < REPEATS; k++) {
        double begun = seconds_now();
        TRY(bw_sim_write(b->sim, BW_FIELD_DENSITY, b->fields[0], error));
        writes[k] = 1e3 * (seconds_now() - begun);
        TRY(bw_sim_read(b->sim, BW_FIELD_DENSITY, b->fields[0], error));
        reads[k] = 1e3 * (seconds_now() - begun) - writes[k];
    }
    add_figure(&b->figures, "write_ms", median(writes));
    add_figure(&b->figures, "read_ms", median(reads));
    return BW_OK;
}

/* The scene's own frames, without its pre-roll. */
static bw_status bench_scene(Bench *b, bw_error *error) {
    bw_stats total = {0};
    TRY(settings_load_script(&b->options->settings, nullptr, b->options->operand, &b->script, error));
    const bw_scene *scene = bw_script_scene(b->script);
    bw_sim_options options = b->options->sim;
    options.identity = bw_script_fingerprint(b->script);
    TRY(bw_sim_create(scene, &options, &b->sim, error));
    bw_sim_profile(b->sim, b->options->profile);
    for (; bw_sim_stats(b->sim)->frame < scene->time.frames; add_frame(&total, bw_sim_stats(b->sim), 1))
        TRY(bw_sim_advance(b->sim, error));
    add_step_figures(b, &total);
    return time_stages(b, error);
}

static bw_status report(Bench *b, const char *name, bw_error *error) {
    bw_sim_profile(b->sim, false);
    TRY(bw_sim_copy_speed(b->sim, &b->figures.copy_speed, error));
    add_figure(&b->figures, "copy_gb_s", 1e-9 * b->figures.copy_speed);
    if (speaks(b->options))
        print_figures(&b->figures, name, b->sim, b->options->json);
    return BW_OK;
}

static const struct {
    const char *name;
    bw_status (*run)(Bench *b, bw_error *error);
    int resolution;
    bool is_lone, must_be_named; /* the first cannot run under MPI */
} cases[] = {{"jet", bench_jet, 256, true, false},          {"plume", bench_plume, 256, false, false},
             {"picture", bench_picture, 256, false, false}, {"steady", bench_steady, 128, true, false},
             {"fields", bench_fields, 256, true, true},     {"files", bench_files, 256, true, true},
             {"scene", bench_scene, 0, false, true}};

bw_status command_bench(const Options *options, bw_error *error) {
    bool known = false;
    const char *suffix = options->operand ? strrchr(options->operand, '.') : nullptr;
    const char *name = suffix && strcmp(suffix, ".lua") == 0 ? "scene" : options->operand;
    for (int k = 0; k < COUNT(cases); k++) {
        if (name ? strcmp(name, cases[k].name) != 0 : cases[k].must_be_named)
            continue;
        known = true;
        if (cases[k].is_lone && options->sim.cluster)
            return fail(error, BW_ERROR_INPUT, "under MPI, name the benchmark: plume or picture");
        Bench b = {.options = options, .resolution = options->resolution ? options->resolution : cases[k].resolution};
        bw_status status = cases[k].run(&b, error);
        if (status == BW_OK)
            status = report(&b, cases[k].name, error);
        stop(&b);
        bw_script_destroy(b.script);
        for (int field = 0; field < COUNT(b.fields); field++)
            free(b.fields[field]);
        TRY(status);
    }
    return known
               ? BW_OK
               : fail(error, BW_ERROR_INPUT,
                      "unknown benchmark \"%s\": use jet, plume, picture, steady, fields, files or a scene's .lua file",
                      options->operand);
}
