/* Walls that stick, slide, blow and are held warm. */
#include "sim/sim.h"

static_assert(BW_WALL_OPEN == WALL_OPEN && BW_WALL_SLIP == WALL_SLIP && BW_WALL_PERIODIC == WALL_PERIODIC,
              "kernels number walls as the API does");

static bool sticks(const bw_domain *domain, int side) { return domain->walls[side] == BW_WALL_STICK; }

/* Into the domain, in m/s. */
static double inflow_at(const bw_domain *domain, int side) {
    return sticks(domain, side) ? domain->surfaces[side].velocity[side / 2] * (side % 2 ? -1 : 1) : 0;
}

Walls bw_walls_of(const bw_domain *domain) {
    Walls walls;
    for (int side = 0; side < 6; side++)
        walls.side[side] = !sticks(domain, side)          ? (int)domain->walls[side]
                           : inflow_at(domain, side) != 0 ? WALL_BLOWS
                                                          : WALL_SLIP;
    return walls;
}

bool bw_walls_can_blow(const bw_scene *scene) {
    for (int side = 0; side < 6; side++)
        if (sticks(&scene->domain, side) && (scene->animate || inflow_at(&scene->domain, side) != 0))
            return true;
    return false;
}

/* The layers from `first` up to `end`, counted inwards from a wall: of cells, or of the faces across `face`. */
static bw_box layers_at(const bw_sim *sim, int side, int face, int first, int end) {
    bw_box box = bw_box_cells(&sim->layout);
    int axis = side / 2;
    if (face >= 0 && !sim->layout.periodic[face])
        box.high[face]++;
    box.low[axis] = side % 2 ? box.high[axis] - end : first;
    box.high[axis] = box.low[axis] + end - first;
    return box;
}

void bw_drive_walls(bw_sim *sim, bw_velocity u) {
    const bw_domain *domain = &sim->scene.domain;
    for (int side = 0; side < 6 && sim->expansion; side++)
        for (int face = 0; face < 3 && sticks(domain, side); face++) {
            bool across = face == side / 2;
            if (across || sim->walls.side[side] == WALL_BLOWS)
                bw_impose(
                    &sim->team, 0, layers_at(sim, side, face, -1, across),
                    (impose_Args){(float)domain->surfaces[side].velocity[face], (LIVE_FACE | OUTER_FACE) << face, 1},
                    (impose_Fields){u.along[face], &sim->kinds});
        }
}

void bw_touch_walls(bw_sim *sim, bw_velocity u, double step) {
    const bw_domain *domain = &sim->scene.domain;
    const bw_fluid *fluid = &sim->scene.fluid;
    for (int side = 0; side < 6; side++) {
        const bw_wall_surface *surface = &domain->surfaces[side];
        if (!sticks(domain, side))
            continue;
        for (int face = 0; face < 3 && fluid->viscosity == 0; face++)
            if (face != side / 2)
                bw_impose(&sim->team, 0, layers_at(sim, side, face, 0, 1),
                          (impose_Args){(float)surface->velocity[face], LIVE_FACE << face, 0},
                          (impose_Fields){u.along[face], &sim->kinds});
        int across = sim->layout.cells[side / 2];
        double cells = fmin(inflow_at(domain, side) * step / sim->plan.grid.cell_size, across);
        if (surface->has_temperature && cells > 0)
            bw_warm_inflow(&sim->team, 0, layers_at(sim, side, -1, 0, (int)ceil(cells)),
                           (warm_inflow_Args){side, (float)cells, (float)surface->temperature},
                           (warm_inflow_Fields){sim->temperature, &sim->spans[side / 2]});
        else if (surface->has_temperature && fluid->conduction == 0)
            bw_impose(&sim->team, 0, layers_at(sim, side, -1, 0, 1),
                      (impose_Args){(float)surface->temperature, FLUID, 0},
                      (impose_Fields){sim->temperature, &sim->kinds});
    }
}

Edge bw_edge_at(const bw_sim *sim, int side, int face) {
    const bw_wall_surface *surface = &sim->scene.domain.surfaces[side];
    int axis = side / 2;
    Edge edge = {.last = side % 2 ? sim->layout.cells[axis] - (face != axis) : 0};
    if (sim->layout.periodic[axis])
        edge.last = side % 2 ? 2 * BW_MAX_CELLS : -BW_MAX_CELLS;
    /* The wall is half a cell away. */
    if (sticks(&sim->scene.domain, side) && face != axis && (face != CENTRES || surface->has_temperature)) {
        edge.weight = 2;
        edge.value = (float)(face == CENTRES ? surface->temperature : surface->velocity[face]);
    }
    return edge;
}
