#include "sim/bodies.h"

#include <math.h>

#include "sim/sim.h"

static_assert(BW_SHAPE_SPHERE == SPHERE && BW_SHAPE_BOX == BOX && BW_SHAPE_CYLINDER == CYLINDER &&
                  BW_SHAPE_CAPSULE == CAPSULE && BW_SHAPE_TORUS == TORUS && BW_SHAPE_MESH == MESH &&
                  BW_SHAPE_VOLUME == VOLUME && BW_SHAPE_POINTS == CLOUD,
              "kernels number shapes as the API does");

static double part_of(Vec v, int axis) { return axis == 0 ? v.x : axis == 1 ? v.y : v.z; }

/* A body's own axes in the world, and its box before it is scaled. */
typedef struct Pose {
    const bw_body *body;
    double axes[3][3], centre[3], half[3];
} Pose;

static Pose pose_of(const bw_body *body) {
    Pose pose = {.body = body};
    double low[3], high[3];
    bw_body_axes(body, pose.axes);
    bw_body_bounds(body, low, high);
    for (int axis = 0; axis < 3; axis++) {
        pose.centre[axis] = (low[axis] + high[axis]) / 2;
        pose.half[axis] = (high[axis] - low[axis]) / 2;
    }
    return pose;
}

/* Along an axis of the world: where the box's centre is, and how far it reaches from there. */
static double centre_along(const Pose *pose, int axis) {
    double sum = 0;
    for (int k = 0; k < 3; k++)
        sum += pose->centre[k] * pose->axes[k][axis];
    return pose->body->position[axis] + pose->body->scale * sum;
}

static double reach_along(const Pose *pose, int axis) {
    double sum = 0;
    for (int k = 0; k < 3; k++)
        sum += pose->half[k] * fabs(pose->axes[k][axis]);
    return pose->body->scale * sum;
}

Shape bw_shape_in_cells(const bw_sim *sim, const bw_body *body, unsigned parts) {
    const bw_grid *grid = &sim->plan.grid;
    Pose pose = pose_of(body);
    Shape s = {.body = {.shape = body->shape}};
    if (parts)
        s.model = bw_model_of(sim, body, parts, pose.centre, pose.half);
    double offset[3];
    for (int k = 0; k < 3; k++) {
        double centre = (centre_along(&pose, k) - grid->origin[k]) / grid->cell_size;
        s.body.cell[k] = (int)bw_clamped(floor(centre), 0, grid->cells[k]);
        offset[k] = centre - s.body.cell[k];
        s.body.axes[k] = bw_vec(pose.axes[k], 1);
    }
    s.body.offset = bw_vec(offset, 1);
    s.body.extent = bw_vec(pose.half, body->scale / grid->cell_size);
    return s;
}

/* A soft edge one cell wide adds 1/12 to a disc's radius squared, and twice that to a ball's. Under this radius the
 * cells sample it too coarsely, but they cover a box exactly. */
static const float roundest = 1.5f;

static float matched_ball(float radius) {
    return radius < roundest ? radius * (float)cbrt(M_PI / 6) : radius - 1 / (12 * radius);
}

static float matched_disc(float radius) {
    return radius < roundest ? radius * (float)sqrt(M_PI / 4) : sqrtf(radius * radius - 1.0f / 12);
}

void bw_match_volume(Shape *shape) {
    Body *b = &shape->body;
    Vec e = b->extent;
    bool is_thin = e.x < roundest, is_tiny = is_thin && e.y < roundest && e.z < roundest;
    const Model *m = &shape->model;
    if (b->shape == CLOUD)
        shape->model.radius = matched_ball(m->radius);
    if (b->shape >= MESH && (m->nodes || m->peak <= LEAST_PEAK || m->size[0] * m->size[1] * m->size[2] > 3 * 3 * 3))
        return;
    if (b->shape >= MESH) { /* one voxel, and its border */
        e.x = e.y = e.z = cbrtf(m->peak / (m->per_cell.x * m->per_cell.y * m->per_cell.z)) / 2;
        is_thin = is_tiny = true;
    } else if (b->shape == SPHERE) {
        e.x = e.y = e.z = matched_ball(e.x);
    } else if (b->shape == TORUS) {
        float ring = e.x - e.y;
        e.y = matched_disc(e.y);
        e.x = e.z = is_thin ? sqrtf((float)M_PI * ring * e.y) : ring + e.y;
    } else if (b->shape != BOX) {
        float radius = e.x;
        e.x = e.z = matched_disc(radius);
        if (b->shape == CAPSULE)
            e.y -= is_thin ? radius / 3 : 1 / (9 * radius);
        e.y = b->shape == CAPSULE && !is_thin ? fmaxf(e.y, e.x) : e.y;
    }
    b->extent = e;
    b->shape = is_thin ? BOX : b->shape;
    for (int k = 0; k < 3 && is_tiny; k++)
        b->axes[k] = bw_vec((double[]){k == 0, k == 1, k == 2}, 1);
}

bw_box bw_shape_bounds(const bw_sim *sim, const Shape *shape, bool faces) {
    const Body *b = &shape->body;
    bw_box box = bw_box_cells(&sim->layout);
    for (int axis = 0; axis < 3; axis++) {
        double reach = 0, centre = b->cell[axis] + part_of(b->offset, axis);
        for (int k = 0; k < 3; k++) {
            double blur = shape->model.voxels ? 1 / part_of(shape->model.per_cell, k) : 0;
            reach += (part_of(b->extent, k) + 1 + blur) * fabs(part_of(b->axes[k], axis));
        }
        if (b->shape == SPHERE)
            reach = b->extent.x + 1;
        int end = box.high[axis] + (faces && !sim->layout.periodic[axis]);
        box.low[axis] = (int)bw_clamped(floor(centre - reach), 0, end);
        box.high[axis] = (int)bw_clamped(ceil(centre + reach), 0, end);
    }
    return box;
}

static void displacement_at(const Pose *from, const Pose *to, const double point[3], double moved[3]) {
    for (int axis = 0; axis < 3; axis++)
        moved[axis] = to->body->position[axis] - from->body->position[axis];
    for (int k = 0; k < 3; k++) {
        double along = 0, growth = to->body->scale / from->body->scale;
        if (!bw_has_geometry(from->body))
            growth *= to->half[k] / from->half[k];
        for (int axis = 0; axis < 3; axis++)
            along += (point[axis] - from->body->position[axis]) * from->axes[k][axis];
        for (int axis = 0; axis < 3; axis++)
            moved[axis] += along * (growth * to->axes[k][axis] - from->axes[k][axis]);
    }
}

double bw_travel(const bw_sim *sim, const bw_body *from, const bw_body *to) {
    if (bw_same_body(from, to))
        return 0;
    const bw_grid *grid = &sim->plan.grid;
    Pose p = pose_of(from), q = pose_of(to);
    double ends[2][3], farthest = 0;
    for (int axis = 0; axis < 3; axis++) {
        double start = centre_along(&p, axis), end = centre_along(&q, axis);
        ends[0][axis] = fmax(fmin(start - reach_along(&p, axis), end - reach_along(&q, axis)), grid->origin[axis]);
        ends[1][axis] = fmin(fmax(start + reach_along(&p, axis), end + reach_along(&q, axis)),
                             grid->origin[axis] + grid->cells[axis] * grid->cell_size);
        /* A sequence may since have left the box of its first file. */
        if (ends[0][axis] > ends[1][axis] && !(bw_has_geometry(from) && from->geometry->frames > 1))
            return 0;
        for (int k = 0; k < 2; k++)
            ends[k][axis] = bw_clamped(ends[k][axis], start - reach_along(&p, axis), start + reach_along(&p, axis));
    }
    for (int corner = 0; corner < 8; corner++) {
        double moved[3];
        displacement_at(&p, &q, (double[]){ends[corner & 1][0], ends[corner >> 1 & 1][1], ends[corner >> 2][2]}, moved);
        farthest = fmax(farthest, bw_length(moved));
    }
    return farthest / grid->cell_size;
}

Motion bw_motion_between(const bw_sim *sim, const Body *b, const bw_body *from, const bw_body *to, double rate) {
    const bw_grid *grid = &sim->plan.grid;
    Pose p = pose_of(from), q = pose_of(to);
    double centre[3], at_centre[3];
    for (int axis = 0; axis < 3; axis++)
        centre[axis] = grid->origin[axis] + (b->cell[axis] + part_of(b->offset, axis)) * grid->cell_size;
    displacement_at(&p, &q, centre, at_centre);
    Motion motion = {.centre = bw_vec(at_centre, rate)};
    for (int k = 0; k < 3; k++) {
        double point[3], moved[3];
        for (int axis = 0; axis < 3; axis++)
            point[axis] = centre[axis] + part_of(b->axes[k], axis) * grid->cell_size;
        displacement_at(&p, &q, point, moved);
        for (int axis = 0; axis < 3; axis++)
            moved[axis] -= at_centre[axis];
        motion.slopes[k] = bw_vec(moved, rate);
    }
    return motion;
}

bool bw_same_body(const bw_body *p, const bw_body *q) {
    return p->shape == q->shape && p->radius == q->radius && p->scale == q->scale && p->height == q->height &&
           p->minor == q->minor && p->fps == q->fps && bw_same_vector(p->sides, q->sides) &&
           bw_same_vector(p->position, q->position) && bw_same_vector(p->rotation, q->rotation) &&
           (!bw_has_geometry(p) || p->geometry->identity == q->geometry->identity);
}
