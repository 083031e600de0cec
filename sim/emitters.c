/* What emitters add in a step. */
#include "sim/sim.h"

/* Of the CFL number. An emitter that goes farther in a step has jumped, and leaves no trail. */
static const double longest_sweep = 8;

static double mixed(double from, double to, double share) { return to - (1 - share) * (to - from); }

/* Part of the way through a step. A geometry is baked for its last scale, so its rates make up for that. */
static bw_emitter between(const bw_emitter *from, const bw_emitter *to, double share) {
    bw_emitter e = *to;
    const bw_body *p = &from->body, *q = &to->body;
    for (int axis = 0; axis < 3; axis++) {
        e.body.position[axis] = mixed(p->position[axis], q->position[axis], share);
        e.body.rotation[axis] -= (1 - share) * remainder(q->rotation[axis] - p->rotation[axis], 360);
        e.body.sides[axis] = mixed(p->sides[axis], q->sides[axis], share);
    }
    e.body.radius = mixed(p->radius, q->radius, share);
    e.body.height = mixed(p->height, q->height, share);
    e.body.minor = mixed(p->minor, q->minor, share);
    double scale = mixed(p->scale, q->scale, share);
    e.body.scale = bw_has_geometry(q) ? q->scale : scale;
    double growth = scale / e.body.scale, volume = growth * growth * growth;
    e.density = volume * mixed(from->density, to->density, share);
    e.fuel = volume * mixed(from->fuel, to->fuel, share);
    return e;
}

static Noise noise_of(const bw_sim *sim, const bw_emitter *e, double time) {
    if (e->noise == 0)
        return (Noise){0};
    /* Cells cannot show finer blotches. */
    const double finest = 1.5;
    double phase = fmod(fabs(time * e->noise_speed), 1e9);
    Noise noise = {.depth = (float)e->noise,
                   .per_cell = (float)fmin(sim->plan.grid.cell_size / e->noise_size, 1 / finest),
                   .progress = (float)(phase - floor(phase))};
    uint64_t own = bw_hash(sim->scene.seed, e - sim->scene.emitters);
    for (int k = 0; k < 2; k++)
        noise.seeds[k] = (int)(bw_hash(own, (uint64_t)phase + k) >> 48);
    return noise;
}

/* Along its path, from places at most a cell apart. */
static void add_scalars(bw_sim *sim, const bw_emitter *e, const bw_emitter *from, double time, double step,
                        double travel) {
    double begin = fmax(time - step, e->start), until = fmin(time, e->stop), fade = sim->scene.fluid.fade;
    double seconds = until - begin;
    int places = (int)fmax(1, ceil(travel - 1e-6));
    /* What is emitted early in the step has already faded by its end. */
    double lasting = fade > 0 ? -expm1(-fade * seconds) / fade * exp(-fade * (time - until)) : seconds;
    emit_Args args = {
        .noise = noise_of(sim, e, time), .temperature = (float)e->temperature, .warms = e->has_temperature};
    if (e->has_color && sim->tints[0])
        args.tint = bw_vec((double[]){1 - e->color[0], 1 - e->color[1], 1 - e->color[2]}, 1);
    for (int k = 0; k < places; k++) {
        bw_emitter then = between(from, e, 1 - (time - begin - seconds * (k + 0.5) / places) / step);
        args.density = (float)(then.density * lasting / places);
        args.fuel = sim->fuel ? (float)(then.fuel * seconds / places) : 0;
        if (args.density == 0 && args.fuel == 0 && !args.warms)
            continue;
        args.shape = bw_shape_in_cells(sim, &then.body, bw_emitter_parts(e));
        bw_match_volume(&args.shape);
        bw_emit(&sim->team, 0, bw_shape_bounds(sim, &args.shape, false), args,
                (emit_Fields){sim->density, sim->temperature, sim->fuel, sim->tints[0], sim->tints[1], sim->tints[2],
                              &sim->kinds, &sim->models.atlas});
    }
}

void bw_blow_inside(bw_sim *sim, bw_velocity u, blow_Args args) {
    bw_blow(&sim->team, 0, bw_shape_bounds(sim, &args.shape, true), args,
            (blow_Fields){u.along[0], u.along[1], u.along[2], &sim->kinds, &sim->models.atlas});
}

static void set_velocity(bw_sim *sim, bw_velocity u, const bw_emitter *e, const bw_body *from, double time,
                         double step) {
    blow_Args args = {.shape = bw_shape_in_cells(sim, &e->body, bw_emitter_parts(e))};
    bw_match_volume(&args.shape);
    if (e->inherit != 0) {
        args.motion = bw_motion_between(sim, &args.shape.body, &e->body, from, -e->inherit / step);
        if (args.shape.model.moves)
            args.motion.morph = (float)(e->inherit * e->body.scale * bw_sequence_rate(sim, &e->body, time));
    }
    Vec *centre = &args.motion.centre, own = bw_vec(e->velocity, e->has_velocity);
    *centre = (Vec){centre->x + own.x, centre->y + own.y, centre->z + own.z};
    bw_blow_inside(sim, u, args);
}

void bw_note_emitters(bw_sim *sim) {
    for (int k = 0; k < sim->scene.emitter_count; k++)
        sim->earlier[k] = sim->scene.emitters[k];
}

void bw_run_emitters(bw_sim *sim, bw_velocity velocity, double time, double step) {
    for (int k = 0; k < sim->scene.emitter_count; k++) {
        const bw_emitter *e = &sim->scene.emitters[k];
        if (fmin(time, e->stop) - fmax(time - step, e->start) <= 1e-9 * step)
            continue;
        double travel = bw_travel(sim, &sim->earlier[k].body, &e->body);
        bool jumps = travel > longest_sweep * fmax(sim->scene.time.cfl, 1);
        const bw_emitter *from = jumps ? e : &sim->earlier[k];
        add_scalars(sim, e, from, time, step, jumps ? 0 : travel);
        if (e->has_velocity || e->inherit != 0)
            set_velocity(sim, velocity, e, &from->body, time, step);
    }
}
