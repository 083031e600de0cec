/* Chooses a device for each slab, and refuses a grid that does not fit. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "sim/cluster.h"
#include "sim/split.h"

/* What `auto` takes a step's exchanges to cost, and the least saving for which it adds a GPU. */
static const double exchange_seconds = 1.0e-3, least_saving = 0.05;
enum { FEWEST_USEFUL_PLANES = 32 };

/* Adds to a refusal the highest resolution that would be accepted. */
static void suggest(const bw_planner *planner, bw_plan plan, bw_error *error) {
    bw_error other;
    int fits = 0, too_big = planner->scene->domain.resolution;
    while (too_big - fits > 1) {
        int middle = (fits + too_big) / 2;
        *(bw_split_plan(planner, middle, &plan, &other) == BW_ERROR_DEVICE ? &too_big : &fits) = middle;
    }
    size_t used = strlen(error->message), room = sizeof error->message - used;
    if (fits >= BW_MIN_CELLS && bw_split_plan(planner, fits, &plan, &other) == BW_OK)
        snprintf(error->message + used, room, "; resolution %d (%d x %d x %d) would fit", fits, plan.grid.cells[0],
                 plan.grid.cells[1], plan.grid.cells[2]);
    else
        snprintf(error->message + used, room, "; no resolution would fit with this picture size");
}

static bw_status use_all(bw_device_choice *choices, bw_plan *plan, bw_error *error) {
    for (int s = 0; s < plan->slab_count; s++) {
        for (int other = 0; other < plan->slab_count; other++)
            choices[s].slabs += other != s && choices[other].backend == choices[s].backend;
        BW_TRY(bw_describe_device(choices[s], &plan->slabs[s].device, error));
    }
    return BW_OK;
}

static bool pays(const bw_plan *plan, bool has_peers, double speed, double more) {
    const int *cells = plan->grid.cells;
    double count = (double)cells[0] * cells[1] * cells[2];
    double now = count / speed + (plan->slab_count > 1 ? exchange_seconds : 0);
    /* Other GPUs stage every halo, and do not tell their speed. */
    return has_peers && cells[2] / (plan->slab_count + 1) >= FEWEST_USEFUL_PLANES &&
           count / (speed + more) + exchange_seconds < (1 - least_saving) * now;
}

/* Takes GPUs while the grid needs their memory or gains from their speed; failing any, the CPU. A GPU is opened
 * only if one as fast as the first would be taken. */
static bw_status use_as_needed(const bw_planner *planner, bw_device_choice *choices, bw_plan *plan, bw_error *error) {
    int candidates = plan->slab_count;
    double speed = 0;
    bool fits = false, has_peers = choices[0].backend->has_peers;
    plan->slab_count = 0;
    for (int k = 0; k < candidates && (!fits || pays(plan, has_peers, speed, plan->slabs[0].device.speed)); k++) {
        bw_device_info *device = &plan->slabs[plan->slab_count].device;
        if (bw_describe_device(choices[k], device, error) != BW_OK ||
            (fits && !pays(plan, has_peers, speed, device->speed)))
            continue;
        choices[plan->slab_count++] = choices[k];
        speed += device->speed;
        fits = bw_split_plan(planner, planner->scene->domain.resolution, plan, error) == BW_OK;
    }
    if (plan->slab_count > 0)
        return BW_OK;
    choices[0].backend = &bw_cpu_backend;
    plan->slab_count = 1;
    return use_all(choices, plan, error);
}

/* Each rank takes the next of its machine's devices, and tells the others. */
static bw_status use_one_each(const bw_sim_options *options, bw_status status, bw_device_choice *choices, bw_plan *plan,
                              bw_error *error) {
    bw_cluster *cluster = options->cluster;
    struct {
        bw_slab_plan slab;
        uint64_t identity;
    } own = {.slab.machine = cluster->machine, .identity = options->identity}, all[BW_MAX_SLABS];
    if (status == BW_OK) {
        /* NOLINTNEXTLINE(clang-analyzer-core.DivideZero): a list that was accepted is not empty */
        choices[cluster->rank] = choices[cluster->local_rank % plan->slab_count];
        choices[cluster->rank].processes = cluster->local_size;
        status = bw_describe_device(choices[cluster->rank], &own.slab.device, error);
    }
    BW_TRY(bw_cluster_agree(cluster, status, error));
    BW_TRY(bw_cluster_gather(cluster, &own, all, sizeof own, error));
    plan->slab_count = cluster->size;
    for (int rank = 0; rank < cluster->size; rank++) {
        if (all[rank].identity != all[0].identity)
            return bw_fail(error, BW_ERROR_INPUT, "rank %d has a different scene or settings from rank 0", rank);
        plan->slabs[rank] = all[rank].slab;
    }
    return BW_OK;
}

static bw_status list_devices(const bw_planner *planner, const bw_sim_options *options, bw_device_choice *choices,
                              bw_plan *plan, bw_error *error) {
    if (!planner->dry)
        return bw_out_of_memory(error);
    BW_TRY(bw_scene_check(planner->scene, error));
    if (options->threads < 0)
        return bw_fail(error, BW_ERROR_INPUT, "the number of threads cannot be %d", options->threads);
    BW_TRY(bw_choose_devices(options->devices, choices, &plan->slab_count, error));
    for (int s = 0; s < plan->slab_count; s++)
        choices[s].threads = options->threads;
    return BW_OK;
}

bw_status bw_plan_with(const bw_scene *scene, const bw_sim_options *options, bw_reserve_fn *reserve, bw_plan *plan,
                       bw_device_choice choices[BW_MAX_SLABS], bw_error *error) {
    bw_planner planner = {scene, reserve, malloc(sizeof(bw_sim))};
    *plan = (bw_plan){0};
    bw_status status = list_devices(&planner, options, choices, plan, error);
    if (options->cluster)
        status = use_one_each(options, status, choices, plan, error);
    else if (status == BW_OK)
        status = bw_is_auto(options->devices) ? use_as_needed(&planner, choices, plan, error)
                                              : use_all(choices, plan, error);
    if (status == BW_OK) {
        status = bw_split_plan(&planner, scene->domain.resolution, plan, error);
        if (status == BW_ERROR_DEVICE)
            suggest(&planner, *plan, error);
    }
    free(planner.dry);
    return status;
}
