#include "sim/geometry.h"

#include <math.h>
#include <stdlib.h>

void bw_model_release(bw_model *model) {
    free(model->positions);
    free(model->normals);
    free(model->values);
    *model = (bw_model){0};
}

static double half_side(const bw_body *body, int axis) {
    switch (body->shape) {
    case BW_SHAPE_BOX:
        return body->sides[axis] / 2;
    case BW_SHAPE_CYLINDER:
        return axis == 1 ? body->height / 2 : body->radius;
    case BW_SHAPE_CAPSULE:
        return axis == 1 ? fmax(body->height / 2, body->radius) : body->radius;
    case BW_SHAPE_TORUS:
        return axis == 1 ? body->minor : body->radius + body->minor;
    case BW_SHAPE_MESH:
    case BW_SHAPE_VOLUME:
        return 0;
    default:
        return body->radius;
    }
}

void bw_body_bounds(const bw_body *body, double low[3], double high[3]) {
    const bw_model *model = bw_has_geometry(body) ? &body->geometry->first : &(bw_model){0};
    for (int axis = 0; axis < 3; axis++) {
        low[axis] = model->low[axis] - half_side(body, axis);
        high[axis] = model->high[axis] + half_side(body, axis);
    }
}

void bw_body_axes(const bw_body *body, double axes[3][3]) {
    for (int k = 0; k < 3; k++) {
        double *axis = axes[k];
        axis[0] = k == 0, axis[1] = k == 1, axis[2] = k == 2;
        for (int about = 0; about < 3; about++) {
            double angle = body->rotation[about] * (M_PI / 180), p = axis[(about + 1) % 3], q = axis[(about + 2) % 3];
            axis[(about + 1) % 3] = p * cos(angle) - q * sin(angle);
            axis[(about + 2) % 3] = p * sin(angle) + q * cos(angle);
        }
    }
}
