/* How long a step may be, given what the scene will do during the frame. */
#include "sim/sim.h"

/* Times at which a frame's scene is looked at, after its start. */
enum { LOOKS = 4 };

typedef struct Peaks {
    double density, temperature, fuel;
} Peaks;

static void widen(double *bound, double value) { *bound = fmax(*bound, fabs(value)); }

static void widen_by_vector(double *bound, const double v[3], double factor) {
    for (int axis = 0; axis < 3; axis++)
        widen(bound, factor * v[axis]);
}

static void foresee_emitters(const bw_sim *sim, double start, double end, Peaks *peaks, bw_outlook *outlook) {
    double seconds = end - start, cell = sim->plan.grid.cell_size;
    for (int k = 0; k < sim->scene.emitter_count; k++) {
        const bw_emitter *e = &sim->scene.emitters[k];
        if (e->start >= end || e->stop <= start)
            continue;
        widen(&peaks->density, sim->peak_density + e->density * (1 + e->noise) * seconds);
        widen(&peaks->fuel, sim->peak_fuel + e->fuel * (1 + e->noise) * seconds);
        widen(&peaks->temperature, e->has_temperature ? fmax(e->temperature * (1 + e->noise), 0) : 0);
        double cells = fmin(sim->scene.domain.resolution, LOOKS * bw_travel(sim, &sim->earlier[k].body, &e->body));
        widen(&outlook->speed, fmax(1, fabs(e->inherit)) * cells * cell / seconds);
        widen_by_vector(&outlook->speed, e->velocity, e->has_velocity);
    }
}

/* Gives their acceleration. */
static double foresee_forces(const bw_scene *scene, double start, double end, bw_outlook *outlook) {
    double acceleration = 0;
    for (const bw_force *force = scene->forces; force < scene->forces + scene->force_count; force++) {
        if (force->start >= end || force->stop <= start || force->type == BW_FORCE_DRAG)
            continue;
        if (force->type == BW_FORCE_WIND)
            widen_by_vector(&outlook->speed, force->velocity, expm1(-force->strength * (end - start)));
        else if (force->type == BW_FORCE_BLAST)
            widen(&outlook->speed, force->strength);
        else
            acceleration += fabs(force->strength);
    }
    return acceleration;
}

/* Widens the outlook by the scene as it is now. */
static void foresee(const bw_sim *sim, double start, double end, bw_outlook *outlook) {
    const bw_scene *scene = &sim->scene;
    Peaks peaks = {sim->peak_density, sim->peak_temperature, sim->peak_fuel};
    foresee_emitters(sim, start, end, &peaks, outlook);
    for (int side = 0; side < 6; side++)
        if (scene->domain.walls[side] == BW_WALL_STICK) {
            const bw_wall_surface *surface = &scene->domain.surfaces[side];
            widen_by_vector(&outlook->speed, surface->velocity, 1);
            widen(&peaks.temperature, surface->has_temperature ? surface->temperature : 0);
        }
    if (sim->fuel && peaks.temperature >= scene->fire.ignition) {
        double burnt = -expm1(-scene->fire.burn_rate * (end - start)) * peaks.fuel;
        peaks.temperature += burnt * fabs(scene->fire.heat);
        peaks.density += burnt * scene->fire.soot;
        /* So that the air swells by no more than about a half in a step. */
        widen(&outlook->steps_a_second, 2 * burnt * scene->fire.expansion / (end - start));
    }
    widen(&outlook->acceleration, fabs(scene->fluid.buoyancy) * peaks.temperature +
                                      fabs(scene->fluid.weight) * peaks.density +
                                      foresee_forces(scene, start, end, outlook));
}

bw_status bw_look_ahead(bw_sim *sim, double end, bw_error *error) {
    sim->outlook = (bw_outlook){0};
    for (int look = 0; look <= (sim->scene.animate ? LOOKS : 0); look++) {
        bw_note_emitters(sim);
        BW_TRY(bw_sim_animate(sim, sim->time + (end - sim->time) * look / LOOKS, error));
        foresee(sim, sim->time, end, &sim->outlook);
    }
    return bw_sim_animate(sim, sim->time, error);
}

/* From (speed + 2 x step x acceleration) x step = cfl x cell size. */
double bw_steps_a_second(const bw_sim *sim) {
    const bw_outlook *outlook = &sim->outlook;
    double speed = fmax(sim->speed, outlook->speed), travel = sim->scene.time.cfl * sim->plan.grid.cell_size;
    return fmax(outlook->steps_a_second,
                (speed + sqrt(speed * speed + 8 * outlook->acceleration * travel)) / (2 * travel));
}
