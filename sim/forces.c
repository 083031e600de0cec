/* Buoyancy, confinement and the scene's list of forces, at the middle of a pair of steps. The reflection doubles what
 * they add to the velocity. */
#include "sim/sim.h"

bw_curls bw_take_curls(bw_sim *sim, bw_velocity velocity) {
    bw_curls curls;
    bw_array **curl = curls.parts, *const *u = velocity.along;
    for (int k = 0; k < BW_COUNT(curls.parts); k++)
        curl[k] = bw_pool_take(&sim->pool);
    bw_curl(&sim->team, 0, bw_box_padded(&sim->layout), (curl_Args){0},
            (curl_Fields){curl[0], curl[1], curl[2], curl[3], u[0], u[1], u[2], &sim->kinds});
    return curls;
}

void bw_give_curls(bw_sim *sim, bw_curls curls) {
    for (int k = 0; k < BW_COUNT(curls.parts); k++)
        bw_pool_give(&sim->pool, curls.parts[k]);
}

static void accelerate(bw_sim *sim, bw_velocity next, bw_velocity u, double step) {
    const bw_fluid *fluid = &sim->scene.fluid;
    bool confined = fluid->vorticity > 0;
    bw_curls curls = confined ? bw_take_curls(sim, u) : (bw_curls){0};
    bw_array *const *curl = curls.parts;
    bw_accelerate(&sim->team, confined, bw_box_padded(&sim->layout),
                  (accelerate_Args){(float)(fluid->buoyancy * step),
                                    (float)(fluid->weight * step),
                                    (float)(fluid->vorticity * step),
                                    {sim->outside[0], sim->outside[1], sim->outside[2]}},
                  (accelerate_Fields){next.along[0], next.along[1], next.along[2], u.along[0], u.along[1], u.along[2],
                                      sim->density, sim->temperature, curl[0], curl[1], curl[2], curl[3], &sim->kinds});
    bw_give_curls(sim, curls);
}

/* From 0 to 1. */
static double next_random(uint64_t *state) {
    *state = bw_hash(*state, 0);
    return ldexp((double)(*state >> 11), -53);
}

/* A unit vector. Those of a set spread evenly from pole to pole. */
static void random_direction(uint64_t *state, int k, int count, double direction[3]) {
    double height = 2 * (k + next_random(state)) / count - 1, turn = 2 * M_PI * next_random(state);
    direction[0] = sqrt(1 - height * height) * cos(turn);
    direction[1] = height;
    direction[2] = sqrt(1 - height * height) * sin(turn);
}

/* Two eddies make a wavelength. A wave's height lies across its turns, so it is the curl of another. The waves' sum
 * has an RMS of 1. */
static Wave wave_of(const bw_sim *sim, const bw_force *force, int k, double time) {
    const double most_turns = 0.3;
    uint64_t state = bw_hash(bw_hash(~sim->scene.seed, force - sim->scene.forces), k);
    double turns[3], other[3], slope[3], height[3];
    random_direction(&state, k, WAVES, turns);
    random_direction(&state, 0, 1, other);
    double rate =
        fmin(sim->plan.grid.cell_size / (2 * force->size) * exp2(1.6 * next_random(&state) - 0.8), most_turns);
    for (int axis = 0; axis < 3; axis++) {
        int cells = sim->layout.cells[axis];
        turns[axis] = sim->layout.periodic[axis] ? round(turns[axis] * rate * cells) / cells : turns[axis] * rate;
        slope[axis] = sin(M_PI * turns[axis]); /* as the grid's differences see it */
    }
    for (int axis = 0; axis < 3; axis++)
        height[axis] = slope[(axis + 1) % 3] * other[(axis + 2) % 3] - slope[(axis + 2) % 3] * other[(axis + 1) % 3];
    /* Paces spread evenly over a turn, so that the pattern is a new one after each unit of time. */
    double phase = next_random(&state), pace = (7 * k % WAVES + next_random(&state)) / WAVES - 0.5;
    double scale = sqrt(2.0 / WAVES) / fmax(bw_length(height), 1e-30), cosine[3], sine[3];
    for (int axis = 0; axis < 3; axis++) {
        cosine[axis] = height[axis] * cos(M_PI * turns[axis]);
        sine[axis] = height[axis] * slope[axis];
    }
    return (Wave){bw_vec(turns, 1), bw_vec(cosine, scale), bw_vec(sine, scale),
                  (float)fmod(phase + pace * force->speed * time, 1)};
}

/* The cover of the force's shape, or NULL if it has none. The box narrows to the rows that it touches. */
static bw_array *take_mask(bw_sim *sim, const bw_force *force, bw_box *box) {
    if (!force->has_shape)
        return nullptr;
    bw_array *mask = bw_take_zeros(sim);
    emit_Args args = {.shape = bw_shape_in_cells(sim, &force->body, bw_region_parts(&force->body)), .density = 1};
    bw_match_volume(&args.shape);
    bw_box cells = bw_shape_bounds(sim, &args.shape, false), faces = bw_box_grown(cells, 1);
    bw_emit(&sim->team, 0, cells, args,
            (emit_Fields){.density = mask, .kinds = &sim->kinds, .atlas = &sim->models.atlas});
    for (int axis = 1; axis < 3; axis++) {
        box->low[axis] = faces.low[axis];
        box->high[axis] = faces.high[axis] + !sim->layout.periodic[axis];
    }
    return mask;
}

static Focus focus_of(const bw_sim *sim, const bw_force *force, double strength) {
    const bw_grid *grid = &sim->plan.grid;
    double centre[3];
    for (int axis = 0; axis < 3; axis++)
        centre[axis] = force->body.position[axis] - grid->origin[axis];
    return (Focus){bw_vec(centre, 1 / grid->cell_size), (float)fmax(force->radius / grid->cell_size, 1e-6),
                   (float)strength, force->has_shape};
}

/* A ball too small for the cells is widened, and gives as much air. */
static void swell(bw_sim *sim, const bw_force *force, double share, bw_box box, bw_array *mask) {
    swell_Args args = {focus_of(sim, force, 0)};
    double radius = args.focus.radius, ball = fmax(radius, 1.5);
    args.focus.radius = (float)ball;
    args.focus.strength = (float)(share * force->strength * 3 * radius * radius / (ball * (ball * ball + 0.25)));
    bw_swell(&sim->team, 0, box, args, (swell_Fields){sim->expansion, mask, &sim->kinds});
    sim->swells = true;
}

static bool draws(const bw_force *force) { return force->type == BW_FORCE_WIND || force->type == BW_FORCE_DRAG; }

/* The air outside feels a wind too, or open walls would hold it back. */
static void draw(bw_sim *sim, const bw_force *force, double seconds, push_Args *args) {
    double share = -expm1(-force->strength * seconds), on = force->type == BW_FORCE_WIND;
    args->focus.strength = (float)(share / 2);
    args->vector = bw_vec(force->velocity, on);
    for (int axis = 0; axis < 3 && !force->has_shape; axis++)
        sim->outside[axis] += (float)(share * (on * force->velocity[axis] - sim->outside[axis]));
}

/* It acts for `seconds` of the pair. */
static void apply(bw_sim *sim, bw_velocity u, const bw_force *force, double time, double step, double seconds) {
    bw_box box = bw_box_padded(&sim->layout);
    bw_array *mask = take_mask(sim, force, &box);
    push_Args args = {.focus = focus_of(sim, force, force->strength * seconds / 2)};
    int variant = PUSH_WIND;
    if (draws(force)) {
        draw(sim, force, seconds, &args);
    } else if (force->type == BW_FORCE_TURBULENCE) {
        variant = PUSH_TURBULENCE;
        for (int k = 0; k < WAVES; k++)
            args.waves[k] = wave_of(sim, force, k, time);
    } else if (force->type == BW_FORCE_VORTEX) {
        variant = PUSH_VORTEX;
        args.vector = bw_vec(force->axis, 1 / bw_length(force->axis));
    } else {
        variant = PUSH_ATTRACTOR;
    }
    if (force->type == BW_FORCE_BLAST)
        swell(sim, force, seconds / (2 * step), box, mask);
    else
        bw_push(&sim->team, variant, box, args,
                (push_Fields){u.along[0], u.along[1], u.along[2], sim->density, mask, &sim->kinds});
    bw_pool_give(&sim->pool, mask);
}

void bw_add_forces(bw_sim *sim, bw_velocity forced, bw_velocity carried, double time, double step) {
    accelerate(sim, forced, carried, step);
    /* Wind and drag come last, to work against the rest. */
    for (int last = 0; last < 2; last++)
        for (const bw_force *force = sim->scene.forces; force < sim->scene.forces + sim->scene.force_count; force++) {
            double seconds = fmin(time + step, force->stop) - fmax(time - step, force->start);
            if (draws(force) == last && seconds > 1e-9 * step && force->strength != 0)
                apply(sim, forced, force, time, step, seconds);
        }
}
