/* billow bench: the problems of problems.h, timed by the host's clock through the public API. */
#include <errno.h>
#include <ftw.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "problems.h"

enum { REPEATS = 11, MAX_FIGURES = 9 };

typedef struct Figure {
    const char *name;
    double value;
} Figure;

typedef struct Bench {
    const Options *options;
    int resolution;
    bw_sim *sim;
    bw_renderer *renderer;
    bw_staging *staging;
    bw_exporter *exporter;
    float *fields[4]; /* host copies: u, v, w, and one more */
    Figure figures[MAX_FIGURES];
} Bench;

static int compare(const void *p, const void *q) {
    return (*(const double *)p > *(const double *)q) - (*(const double *)p < *(const double *)q);
}

static double median(double values[REPEATS]) {
    qsort(values, REPEATS, sizeof *values, compare);
    return values[REPEATS / 2];
}

static void add_figure(Bench *b, const char *name, double value) {
    Figure *figure = b->figures;
    while (figure->name)
        figure++;
    *figure = (Figure){name, value};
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

static bw_status bench_jet(Bench *b, bw_error *error) {
    Problem problem;
    set_up_jet(&problem, b->resolution);
    TRY(start(b, &problem, 4, error));
    fill_jet(b->resolution, b->fields[3]);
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
    add_figure(b, "ms", median(solves));
    add_figure(b, "projection_ms", median(projections));
    add_figure(b, "iterations", bw_sim_stats(b->sim)->iterations);
    add_figure(b, "divergence_left", after / before);
    return BW_OK;
}

static bw_status advance_to(Bench *b, double time, bw_stats *total, bw_error *error) {
    const bw_stats *stats = bw_sim_stats(b->sim);
    for (*total = (bw_stats){0}; stats->time < time - 1e-9;) {
        TRY(bw_sim_advance(b->sim, error));
        total->steps += stats->steps;
        total->iterations += stats->iterations;
        total->ms += stats->ms;
        total->exchanges += stats->exchanges;
        total->messages += stats->messages;
        total->message_bytes += stats->message_bytes;
    }
    return BW_OK;
}

static void add_step_figures(Bench *b, const bw_stats *total) {
    add_figure(b, "ms", total->ms / total->steps);
    add_figure(b, "steps", total->steps);
    add_figure(b, "total_ms", total->ms);
    add_figure(b, "iterations", (double)total->iterations / total->steps);
    if (total->exchanges > 0) {
        add_figure(b, "exchanges", (double)total->exchanges / total->steps);
        add_figure(b, "messages", (double)total->messages / total->steps);
        add_figure(b, "message_mb", 1e-6 * (double)total->message_bytes / total->steps);
    }
}

static bw_status bench_plume(Bench *b, bw_error *error) {
    Problem problem;
    bw_stats total;
    set_up_plume(&problem, b->resolution);
    TRY(start(b, &problem, 0, error));
    TRY(advance_to(b, 2, &total, error));
    bw_sim_profile(b->sim, b->options->profile);
    TRY(advance_to(b, 3, &total, error));
    add_step_figures(b, &total);
    double emitted = 3 * problem.emitter.density * 4 / 3 * M_PI * pow(problem.emitter.body.radius, 3);
    add_figure(b, "mass_kept", bw_sim_stats(b->sim)->mass / emitted);
    const bw_plan *plan = bw_sim_plan(b->sim);
    double bytes = 0;
    for (int s = 0; s < plan->slab_count; s++)
        bytes += (double)plan->slabs[s].bytes;
    add_figure(b, "bytes_a_cell", bytes / pow(b->resolution, 3));
    return BW_OK;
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

static void stop(Bench *b) {
    bw_exporter_destroy(b->exporter);
    bw_staging_destroy(b->staging);
    bw_renderer_destroy(b->renderer);
    bw_sim_destroy(b->sim);
    b->exporter = NULL;
    b->staging = NULL;
    b->renderer = NULL;
    b->sim = NULL;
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

static int remove_entry(const char *path, const struct stat *about, int kind, struct FTW *place) {
    (void)about, (void)kind, (void)place;
    return remove(path);
}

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
    b->exporter = NULL;
    nftw(folder, remove_entry, 2, FTW_DEPTH | FTW_PHYS);
    TRY(status);
    add_figure(b, "ms", 1e3 * seconds[0]);
    add_figure(b, "png_adds", seconds[1] / seconds[0] - 1);
    add_figure(b, "vdb_adds", seconds[2] / seconds[0] - 1);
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
    add_figure(b, "ms", median(times));
    add_figure(b, "slowest_ms", times[REPEATS - 1]);
    add_figure(b, "width", size[0]);
    add_figure(b, "height", size[1]);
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
    add_figure(b, "energy_kept", last * last / (first * first));
    return BW_OK;
}

/* Every name here is Billow's own, so none needs escaping. */
static void report(const Bench *b, const char *name) {
    bool json = b->options->json;
    const bw_plan *plan = bw_sim_plan(b->sim);
    printf(json ? "{\"case\": \"%s\", \"resolution\": %d, \"devices\": \"" : "%-8s %d^3 on ", name, b->resolution);
    for (int s = 0; s < plan->slab_count; s++)
        printf("%s%s", s ? "," : "", plan->slabs[s].device.id);
    printf(json ? "\"" : ":");
    for (const Figure *figure = b->figures; figure < b->figures + MAX_FIGURES && figure->name; figure++)
        printf(json ? ", \"%s\": %.6g" : "  %s %.4g", figure->name, figure->value);

    bw_kernel_time times[128];
    int count = bw_sim_kernel_times(b->sim, times, COUNT(times));
    for (int k = 0; k < count; k++) {
        if (json)
            printf("%s{\"kernel\": \"%s\", \"variant\": %d, \"launches\": %lld, \"ms\": %.6g}%s",
                   k ? ", " : ", \"profile\": [", times[k].name, times[k].variant, (long long)times[k].launches,
                   times[k].ms, k + 1 < count ? "" : "]");
        else
            printf("\n    %-12s %d %7lld launches %10.3f ms %8.4f each", times[k].name, times[k].variant,
                   (long long)times[k].launches, times[k].ms, times[k].ms / (double)times[k].launches);
    }
    printf(json ? "}\n" : "\n");
    fflush(stdout);
}

static const struct {
    const char *name;
    bw_status (*run)(Bench *b, bw_error *error);
    int resolution;
    bool is_lone, must_be_named; /* the first cannot run under MPI */
} cases[] = {{"jet", bench_jet, 256, true, false},
             {"plume", bench_plume, 256, false, false},
             {"picture", bench_picture, 256, false, false},
             {"steady", bench_steady, 128, true, false},
             {"files", bench_files, 256, true, true}};

bw_status command_bench(const Options *options, bw_error *error) {
    bool known = false;
    for (int k = 0; k < COUNT(cases); k++) {
        if (options->operand ? strcmp(options->operand, cases[k].name) != 0 : cases[k].must_be_named)
            continue;
        known = true;
        if (cases[k].is_lone && options->sim.cluster)
            return fail(error, BW_ERROR_INPUT, "under MPI, name the benchmark: plume or picture");
        Bench b = {.options = options, .resolution = options->resolution ? options->resolution : cases[k].resolution};
        bw_status status = cases[k].run(&b, error);
        if (status == BW_OK && speaks(options))
            report(&b, cases[k].name);
        stop(&b);
        for (int field = 0; field < COUNT(b.fields); field++)
            free(b.fields[field]);
        TRY(status);
    }
    return known ? BW_OK
                 : fail(error, BW_ERROR_INPUT, "unknown benchmark \"%s\": use jet, plume, picture, steady or files",
                        options->operand);
}
