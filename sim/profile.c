/* Where the time goes. */
#include <string.h>

#include "sim/sim.h"

void bw_begin_stages(bw_sim *sim) {
    sim->stage_start = bw_milliseconds();
    sim->team.moved = 0;
}

void bw_end_stage(bw_sim *sim, bw_stage stage) {
    if (!sim->team.counts_bytes)
        return;
    bw_team_settle(&sim->team);
    sim->stats.stage_ms[stage] += bw_milliseconds() - sim->stage_start;
    sim->stats.stage_bytes[stage] += sim->team.moved;
    bw_begin_stages(sim);
}

void bw_sim_time_stages(bw_sim *sim, bool on) { sim->team.counts_bytes = on; }

void bw_sim_profile(bw_sim *sim, bool on) {
    sim->team.profiling = on;
    if (on)
        memset(sim->team.times, 0, sizeof sim->team.times);
}

int bw_sim_kernel_times(const bw_sim *sim, bw_kernel_time *times, int capacity) {
    int count = 0;
    for (int set = 0; set < BW_SET_COUNT; set++)
        for (int entry = 0; entry < BW_MAX_ENTRIES && count < capacity; entry++)
            if (sim->team.times[set][entry].launches > 0)
                times[count++] = sim->team.times[set][entry];
    return count;
}

bw_status bw_sim_copy_speed(bw_sim *sim, double *speed, bw_error *error) {
    enum { SIDE = 512, PLANES = 256, COPIES = 8 };
    bw_team *team = &sim->team;
    bw_split split = {.slabs = team->count};
    for (int s = 0; s < team->count; s++) {
        double planes = ceil((double)PLANES * sim->plan.slabs[s].planes / sim->layout.cells[2]);
        double room = (double)sim->plan.slabs[s].device.max_buffer / (sizeof(float) * SIDE * SIDE);
        split.starts[s + 1] = split.starts[s] + (int)fmin(planes, room);
    }
    bw_layout layout = bw_layout_make(BW_PLAIN, (int[]){SIDE, SIDE, split.starts[team->count]}, nullptr, &split);
    bw_array from, to;
    bw_array_create(team, &from, &layout, sizeof(float));
    bw_array_create(team, &to, &layout, sizeof(float));
    double start = 0;
    for (int k = -1; k < COPIES; k++) {
        bw_copy(team, 0, bw_box_cells(&layout), (copy_Args){0}, (copy_Fields){&to, &from});
        team->backward = true; /* so that none starts on what the last left in the cache */
        if (k < 0) {
            bw_team_settle(team);
            start = bw_milliseconds();
        }
    }
    bw_status status = bw_team_finish(team, error);
    *speed = 2e3 * COPIES * sizeof(float) * SIDE * SIDE * layout.cells[2] / (bw_milliseconds() - start);
    bw_array_destroy(team, &from);
    bw_array_destroy(team, &to);
    return bw_sim_agree(sim, status, error);
}
