#include <math.h>

#include "render/renderer.h"

/* Where an automatic camera stands: a little to the right and above, so that depth shows. */
static const double automatic_forward[3] = {-0.34, -0.15, -0.93}, automatic_fill = 0.97;

static double dot(const double p[3], const double q[3]) { return p[0] * q[0] + p[1] * q[1] + p[2] * q[2]; }

static void normalize(double v[3]) {
    double length = hypot(v[0], hypot(v[1], v[2]));
    for (int k = 0; k < 3; k++)
        v[k] /= length;
}

void bw_aim_camera(const bw_scene *scene, const bw_grid *grid, Vec *eye, Lens *lens) {
    const bw_camera *camera = &scene->camera;
    double target[3], position[3], forward[3];
    for (int k = 0; k < 3; k++) {
        target[k] = camera->has_target ? (camera->target[k] - grid->origin[k]) / grid->cell_size : grid->cells[k] / 2.0;
        position[k] = (camera->position[k] - grid->origin[k]) / grid->cell_size;
        forward[k] = camera->has_position ? target[k] - position[k] : automatic_forward[k];
    }
    if (dot(forward, forward) == 0) /* the camera stands at the domain's centre */
        forward[2] = -1;
    normalize(forward);
    /* Looking straight up or down, X stays to the right. */
    double right[3] = {forward[0] == 0 && forward[2] == 0 ? 1 : -forward[2], 0, forward[0]};
    normalize(right);
    double down[3] = {forward[1] * right[2], forward[2] * right[0] - forward[0] * right[2], -forward[1] * right[0]};

    const int *size = scene->output.size;
    double half_height = tan(camera->fov * (M_PI / 360)), half_width = half_height * size[0] / size[1];
    if (!camera->has_position) {
        double distance = 0;
        for (int corner = 0; corner < 8; corner++) {
            double p[3];
            for (int k = 0; k < 3; k++)
                p[k] = (corner >> k & 1) * grid->cells[k] - target[k];
            double fitting = fmax(fabs(dot(p, right)) / half_width, fabs(dot(p, down)) / half_height);
            distance = fmax(distance, fitting / automatic_fill - dot(p, forward));
        }
        for (int k = 0; k < 3; k++)
            position[k] = target[k] - distance * forward[k];
    }

    double corner[3], pixel = 2 * half_height / size[1];
    for (int k = 0; k < 3; k++)
        corner[k] = forward[k] - half_width * right[k] - half_height * down[k];
    *eye = bw_vec(position, 1);
    *lens = (Lens){bw_vec(corner, 1), bw_vec(right, pixel), bw_vec(down, pixel)};
}
