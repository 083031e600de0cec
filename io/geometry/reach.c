/* Whether a geometry reaches the domain at all. One in the wrong unit often lies all round it, so boxes cannot tell. */
#include "io/geometry/readers.h"

#include <math.h>

typedef struct box {
    double low[3], high[3];
} box;

static const box NOTHING = {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};

typedef struct placing {
    const bw_body *body;
    double axes[3][3];
    box domain; /* with a margin for what a point's radius, or a cell's thickness, can reach */
} placing;

static void include(const placing *job, const double local[3], double world[3], box *bounds) {
    for (int axis = 0; axis < 3; axis++) {
        world[axis] = job->body->position[axis];
        for (int k = 0; k < 3; k++)
            world[axis] += job->body->scale * local[k] * job->axes[k][axis];
        bounds->low[axis] = fmin(bounds->low[axis], world[axis]);
        bounds->high[axis] = fmax(bounds->high[axis], world[axis]);
    }
}

static bool overlap(const box *a, const box *b) {
    for (int axis = 0; axis < 3; axis++)
        if (a->low[axis] > b->high[axis] || b->low[axis] > a->high[axis])
            return false;
    return true;
}

static bool plane_cuts(double p[3][3], const box *domain) {
    double distance = 0, reach = 0;
    for (int axis = 0; axis < 3; axis++) {
        int j = (axis + 1) % 3, k = (axis + 2) % 3;
        double normal = (p[1][j] - p[0][j]) * (p[2][k] - p[0][k]) - (p[1][k] - p[0][k]) * (p[2][j] - p[0][j]);
        distance += normal * ((domain->low[axis] + domain->high[axis]) / 2 - p[0][axis]);
        reach += fabs(normal) * (domain->high[axis] - domain->low[axis]) / 2;
    }
    return fabs(distance) <= reach;
}

static bool any_part_reaches(const placing *job) {
    const bw_model *model = &job->body->geometry->first;
    int corners = job->body->shape == BW_SHAPE_MESH ? 3 : 1;
    const float *p = model->positions;
    for (int part = 0; part < model->count; part++) {
        box bounds = NOTHING;
        double world[3][3];
        for (int corner = 0; corner < corners; corner++, p += 3)
            include(job, (double[]){p[0], p[1], p[2]}, world[corner], &bounds);
        if (overlap(&bounds, &job->domain) && (corners == 1 || plane_cuts(world, &job->domain)))
            return true;
    }
    return false;
}

static box widened(const bw_grid *grid, double margin) {
    box domain;
    for (int axis = 0; axis < 3; axis++) {
        domain.low[axis] = grid->origin[axis] - margin;
        domain.high[axis] = grid->origin[axis] + grid->cells[axis] * grid->cell_size + margin;
    }
    return domain;
}

#define POINT "{%.4g, %.4g, %.4g}"
#define CORNERS(b) b.low[0], b.low[1], b.low[2], b.high[0], b.high[1], b.high[2]

bw_status bw_check_reach(const bw_body *body, const bw_grid *grid, bw_error *error) {
    double radius = body->shape == BW_SHAPE_POINTS ? body->radius * body->scale : 0;
    placing job = {.body = body, .domain = widened(grid, radius + grid->cell_size / 2)};
    bw_body_axes(body, job.axes);
    box own, bounds = NOTHING, domain = widened(grid, 0);
    bw_body_bounds(body, own.low, own.high);
    for (int corner = 0; corner < 8; corner++) {
        double local[3], world[3];
        for (int axis = 0; axis < 3; axis++)
            local[axis] = corner >> axis & 1 ? own.high[axis] : own.low[axis];
        include(&job, local, world, &bounds);
    }
    if (body->shape == BW_SHAPE_VOLUME ? overlap(&bounds, &domain) : any_part_reaches(&job))
        return BW_OK;
    return bw_fail(error, BW_ERROR_INPUT,
                   "%s lies wholly outside the domain: it spans " POINT " to " POINT " m, and the domain " POINT
                   " to " POINT
                   ". Check its position, and its unit: scale = 0.01 suits centimetres and 0.001 millimetres",
                   body->geometry->name, CORNERS(bounds), CORNERS(domain));
}
