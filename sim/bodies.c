/* Emitters and colliders on the grid. */
#include <math.h>

#include "sim/sim.h"

_Static_assert(BW_SHAPE_SPHERE == SPHERE && BW_SHAPE_BOX == BOX, "kernels number shapes as the API does");
_Static_assert(BW_WALL_OPEN == WALL_OPEN && BW_WALL_SLIP == WALL_SLIP && BW_WALL_PERIODIC == WALL_PERIODIC,
               "kernels number walls as the API does");

static double clamped(double v, double low, double high) { return fmin(fmax(v, low), high); }

Body bw_body_in_cells(const bw_body *body, const bw_grid *grid) {
    Body b = {.shape = body->shape};
    float offset[3], extent[3];
    for (int k = 0; k < 3; k++) {
        double centre = (body->position[k] - grid->origin[k]) / grid->cell_size;
        b.cell[k] = (int)clamped(floor(centre), 0, grid->cells[k]);
        offset[k] = (float)(centre - b.cell[k]);
        extent[k] = (float)((b.shape == SPHERE ? body->radius : body->sides[k] / 2) * body->scale / grid->cell_size);

        double axis[3] = {k == 0, k == 1, k == 2};
        for (int about = 0; about < 3; about++) {
            double angle = body->rotation[about] * (M_PI / 180), p = axis[(about + 1) % 3], q = axis[(about + 2) % 3];
            axis[(about + 1) % 3] = p * cos(angle) - q * sin(angle);
            axis[(about + 2) % 3] = p * sin(angle) + q * cos(angle);
        }
        b.axes[k] = (Vec){(float)axis[0], (float)axis[1], (float)axis[2]};
    }
    b.offset = (Vec){offset[0], offset[1], offset[2]};
    b.extent = (Vec){extent[0], extent[1], extent[2]};
    return b;
}

static double part_of(Vec v, int axis) { return axis == 0 ? v.x : axis == 1 ? v.y : v.z; }

/* The cells that a body can touch; with `faces`, also the faces of the far walls. */
static bw_box bounds_of(const bw_sim *sim, const Body *b, bool faces) {
    bw_box box = bw_box_cells(&sim->layout);
    for (int axis = 0; axis < 3; axis++) {
        double reach = 0, centre = b->cell[axis] + part_of(b->offset, axis);
        for (int k = 0; k < 3; k++)
            reach += (part_of(b->extent, k) + 1) * fabs(part_of(b->axes[k], axis));
        if (b->shape == SPHERE)
            reach = b->extent.x + 1;
        int end = box.high[axis] + (faces && !sim->layout.periodic[axis]);
        box.low[axis] = (int)clamped(floor(centre - reach), 0, end);
        box.high[axis] = (int)clamped(ceil(centre + reach), 0, end);
    }
    return box;
}

void bw_place_colliders(bw_sim *sim) {
    bw_array *solid = bw_pool_take(&sim->pool);
    bw_fill(&sim->team, 0, bw_box_padded(&sim->layout), (fill_Args){0}, (fill_Fields){solid});
    for (int k = 0; k < sim->scene.collider_count; k++) {
        Body b = bw_body_in_cells(&sim->scene.colliders[k].body, &sim->plan.grid);
        if (b.shape == BOX) {
            /* A box at least a cell thick has no holes at any angle. The nudge settles sides that lie exactly on
             * cell centres, so that a plate one cell thick gets one layer. */
            const float thinnest = 0.5002f, nudge = 0.001f;
            b.extent = (Vec){fmaxf(b.extent.x, thinnest), fmaxf(b.extent.y, thinnest), fmaxf(b.extent.z, thinnest)};
            b.offset = (Vec){b.offset.x + nudge, b.offset.y + nudge, b.offset.z + nudge};
        }
        bw_solidify(&sim->team, 0, bounds_of(sim, &b, false), (solidify_Args){b}, (solidify_Fields){solid});
    }

    Walls walls;
    bw_box box = bw_box_cells(&sim->layout);
    box.margin = 1;
    for (int side = 0; side < 6; side++)
        walls.side[side] = sim->scene.domain.walls[side];
    for (int axis = 0; axis < 3; axis++) {
        box.low[axis] -= 1;
        box.high[axis] += sim->layout.periodic[axis] ? 1 : 2;
    }
    bw_classify(&sim->team, 0, box, (classify_Args){walls},
                (classify_Fields){&sim->kinds, &sim->spans[0], &sim->spans[1], &sim->spans[2], solid});
    bw_pool_give(&sim->pool, solid);
    bw_multigrid_prepare(&sim->multigrid, &sim->team, &sim->kinds, walls);
}

/* A sphere's soft edge, one cell wide, holds the volume of a sharp sphere with radius^3 = R^3 + R / 4, so it is
 * shrunk to match. One too small for the cells to sample becomes a cube, whose coverage is exact. */
static void match_volume(Body *b) {
    if (b->shape != SPHERE)
        return;
    float radius = b->extent.x, extent = radius - 1 / (12 * radius);
    if (radius < 1.5f) {
        extent = radius * (float)cbrt(M_PI / 6);
        *b = (Body){BOX, {b->cell[0], b->cell[1], b->cell[2]}, b->offset, .axes = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
    }
    b->extent = (Vec){extent, extent, extent};
}

void bw_stir_round(bw_sim *sim, const bw_body *body, const double from[3]) {
    const float skin = 2; /* cells */
    Body b = bw_body_in_cells(body, &sim->plan.grid);
    b.extent = (Vec){b.extent.x + skin, b.extent.y + skin, b.extent.z + skin};
    blow_Args args = {.body = b};
    /* A longer move is a jump, and no faster. */
    double longest = 2 * skin * sim->plan.grid.cell_size;
    for (int axis = 0; axis < 3; axis++)
        args.velocity[axis] =
            (float)(clamped(body->position[axis] - from[axis], -longest, longest) * sim->scene.time.fps);
    bw_array *const *u = sim->velocity.along;
    bw_blow(&sim->team, 0, bounds_of(sim, &b, true), args, (blow_Fields){u[0], u[1], u[2], &sim->kinds});
}

void bw_run_emitters(bw_sim *sim, bw_velocity velocity, double time, double step) {
    double fade = sim->scene.fluid.fade;
    for (const bw_emitter *e = sim->scene.emitters; e < sim->scene.emitters + sim->scene.emitter_count; e++) {
        double until = fmin(time, e->stop), seconds = until - fmax(time - step, e->start);
        if (seconds <= 1e-9 * step)
            continue;
        /* What is emitted early in the step has already faded by its end. */
        if (fade > 0)
            seconds = -expm1(-fade * seconds) / fade * exp(-fade * (time - until));
        Body b = bw_body_in_cells(&e->body, &sim->plan.grid);
        match_volume(&b);
        double density = e->density * seconds;
        if (density > 0 || e->has_temperature)
            bw_emit(&sim->team, 0, bounds_of(sim, &b, false),
                    (emit_Args){b, (float)density, (float)e->temperature, e->has_temperature},
                    (emit_Fields){sim->density, sim->temperature, &sim->kinds});
        if (e->has_velocity)
            bw_blow(&sim->team, 0, bounds_of(sim, &b, true),
                    (blow_Args){b, {(float)e->velocity[0], (float)e->velocity[1], (float)e->velocity[2]}},
                    (blow_Fields){velocity.along[0], velocity.along[1], velocity.along[2], &sim->kinds});
    }
}
