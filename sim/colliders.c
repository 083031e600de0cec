/* Colliders over time. They move once in a pair of steps, by less than a cell, so that no skin passes over a cell. */
#include <string.h>

#include "sim/sim.h"

static const double longest_move = 0.9; /* cells */

/* The share of a frame over which velocities are taken. To go a cell in that time is to jump, which pushes no air. */
static const double instant = 1.0 / 1024;

static double an_instant(const bw_sim *sim) { return instant * sim->scene.time.speed / sim->scene.time.fps; }

bool bw_collider_can_move(const bw_collider *c) {
    return c->moves || (bw_has_geometry(&c->body) && c->body.geometry->frames > 1);
}

static bool has_movers(const bw_sim *sim) {
    for (int k = 0; k < sim->scene.collider_count; k++)
        if (bw_collider_can_move(&sim->scene.colliders[k]))
            return true;
    return false;
}

/* Round the colliders that can move. */
static bw_box movers_box(const bw_sim *sim) {
    bw_box box = {.grid = &sim->layout};
    for (const bw_collider *c = sim->scene.colliders; c < sim->scene.colliders + sim->scene.collider_count; c++)
        if (bw_collider_can_move(c)) {
            Shape shape = bw_solid_shape(sim, c);
            box = bw_box_union(box, bw_shape_bounds(sim, &shape, false));
        }
    return box;
}

static void note_places(bw_sim *sim, double time) {
    for (int k = 0; k < sim->scene.collider_count; k++)
        sim->movers[k].placed = sim->scene.colliders[k].body;
    sim->movers_box = movers_box(sim);
    sim->placed_at = time;
}

static bw_status find_velocities(bw_sim *sim, double time, bw_error *error) {
    double seconds = an_instant(sim);
    BW_TRY(bw_sim_animate(sim, time + seconds, error));
    sim->collider_speed = 0;
    for (int k = 0; k < sim->scene.collider_count; k++) {
        bw_mover *m = &sim->movers[k];
        double travel = bw_travel(sim, &m->placed, &sim->scene.colliders[k].body);
        m->soon = travel < 1 ? sim->scene.colliders[k].body : m->placed;
        double deforming = bw_longest_move(sim, &m->placed) * m->placed.scale * bw_sequence_rate(sim, &m->placed, time);
        sim->collider_speed =
            fmax(sim->collider_speed, (travel < 1 ? travel / seconds : 0) + deforming / sim->plan.grid.cell_size);
    }
    return bw_sim_animate(sim, time, error);
}

static void drive(bw_sim *sim, bw_velocity u, int k, double time) {
    const bw_mover *m = &sim->movers[k];
    drive_Args args = {.shape = bw_solid_shape(sim, &sim->scene.colliders[k])};
    args.motion = bw_motion_between(sim, &args.shape.body, &m->placed, &m->soon, 1 / an_instant(sim));
    args.motion.morph = (float)(m->placed.scale * bw_sequence_rate(sim, &m->placed, time));
    bw_box box = bw_shape_bounds(sim, &args.shape, false);
    for (int axis = 0; axis < 3; axis++)
        args.periodic[axis] = sim->layout.periodic[axis];
    if (!bw_box_is_empty(box))
        bw_drive(&sim->team, 0, bw_box_grown(box, 1), args,
                 (drive_Fields){u.along[0], u.along[1], u.along[2], &sim->kinds, &sim->models.atlas});
}

/* Sets every closed face, given that only those in the box may hold a collider's velocity. */
static bw_status drive_faces(bw_sim *sim, bw_box box, double time, bw_error *error) {
    bw_velocity u = sim->velocity;
    if (has_movers(sim))
        BW_TRY(find_velocities(sim, time, error));
    for (int axis = 0; axis < 3 && !bw_box_is_empty(box); axis++) {
        bw_box faces = bw_box_grown(box, 1);
        faces.high[axis] += !sim->layout.periodic[axis];
        bw_impose(&sim->team, 0, faces, (impose_Args){0, (LIVE_FACE | OUTER_FACE) << axis, 1},
                  (impose_Fields){u.along[axis], &sim->kinds});
    }
    for (int k = 0; k < sim->scene.collider_count; k++)
        if (bw_collider_can_move(&sim->scene.colliders[k]))
            drive(sim, u, k, time);
    bw_drive_walls(sim, u);
    return BW_OK;
}

bw_status bw_drive_closed_faces(bw_sim *sim, bw_error *error) {
    return drive_faces(sim, sim->movers_box, sim->time, error);
}

bw_status bw_place_colliders(bw_sim *sim, bw_error *error) {
    sim->walls = bw_walls_of(&sim->scene.domain);
    sim->collider_speed = 0;
    note_places(sim, sim->time);
    return bw_redo_solids(sim, bw_box_cells(&sim->layout), 0, error);
}

bw_status bw_move_colliders(bw_sim *sim, double time, bw_error *error) {
    bool moved = false;
    for (int k = 0; k < sim->scene.collider_count && !moved; k++) {
        const bw_collider *c = &sim->scene.colliders[k];
        moved = bw_collider_can_move(c) && (!bw_same_body(&c->body, &sim->movers[k].placed) ||
                                            bw_sequence_rate(sim, &c->body, sim->placed_at) > 0);
    }
    bw_box box = sim->movers_box;
    note_places(sim, time);
    box = bw_box_union(box, sim->movers_box);
    Walls walls = bw_walls_of(&sim->scene.domain);
    bool walls_changed = memcmp(&walls, &sim->walls, sizeof walls) != 0;
    sim->walls = walls;
    if (walls_changed || (moved && !bw_box_is_empty(box)))
        BW_TRY(bw_redo_solids(sim, walls_changed ? bw_box_cells(&sim->layout) : box, time - sim->time, error));
    return drive_faces(sim, box, time, error);
}

/* The farthest that a collider goes from where it was placed until `time`. */
static bw_status travel_until(bw_sim *sim, double time, double *travel, bw_error *error) {
    BW_TRY(bw_sim_animate(sim, time, error));
    *travel = 0;
    for (int k = 0; k < sim->scene.collider_count; k++)
        *travel = fmax(*travel, bw_travel(sim, &sim->movers[k].placed, &sim->scene.colliders[k].body));
    return BW_OK;
}

/* Closes in on the time by which a collider has gone too far. If it jumps then, the pair ends just after. */
static bw_status time_to_move(bw_sim *sim, double *seconds, bw_error *error) {
    double safe = 0, travel;
    while (*seconds - safe > fmax(an_instant(sim), safe / 16)) {
        double middle = (safe + *seconds) / 2;
        BW_TRY(travel_until(sim, sim->time + middle, &travel, error));
        *(travel > longest_move ? seconds : &safe) = middle;
    }
    /* Otherwise pairs would creep up to a jump, ever shorter. */
    BW_TRY(travel_until(sim, sim->time + safe, &travel, error));
    *seconds = travel > longest_move / 2 ? safe : *seconds;
    return BW_OK;
}

bw_status bw_limit_pair(bw_sim *sim, double left, double *seconds, bw_error *error) {
    if (!has_movers(sim))
        return BW_OK;
    /* A little short, so that steady motion passes the check below. */
    double pairs = ceil(left * sim->collider_speed / (0.95 * longest_move)), travel = 0;
    *seconds = fmin(*seconds, left / fmax(pairs, 1));
    /* The middle counts too: what swings to and fro may end where it began. */
    for (int half = 1; half <= 2 && travel <= longest_move; half++) {
        BW_TRY(travel_until(sim, sim->time + *seconds * half / 2, &travel, error));
        if (travel > longest_move) {
            *seconds *= half / 2.0;
            BW_TRY(time_to_move(sim, seconds, error));
        }
    }
    return bw_sim_animate(sim, sim->time, error);
}
