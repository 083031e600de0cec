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

typedef struct Frame {
    double forward[3], right[3], down[3];
    double half_width, half_height; /* of the picture, at a distance of 1 */
} Frame;

static Frame frame_of(const double way[3], double fov, const int size[2]) {
    /* A camera that stands on its target looks along -Z, and one that looks straight up or down has X to its right. */
    Frame f = {.forward = {way[0], way[1], dot(way, way) == 0 ? -1 : way[2]}, .half_height = tan(fov * (M_PI / 360))};
    f.half_width = f.half_height * size[0] / size[1];
    normalize(f.forward);
    f.right[0] = f.forward[0] == 0 && f.forward[2] == 0 ? 1 : -f.forward[2];
    f.right[2] = f.forward[0];
    normalize(f.right);
    for (int k = 0; k < 3; k++)
        f.down[k] = f.forward[(k + 1) % 3] * f.right[(k + 2) % 3] - f.forward[(k + 2) % 3] * f.right[(k + 1) % 3];
    return f;
}

bw_camera bw_scene_camera(const bw_scene *scene, const int size[2]) {
    bw_grid grid = bw_domain_grid(&scene->domain);
    bw_camera camera = scene->camera;
    for (int k = 0; k < 3 && !camera.has_target; k++)
        camera.target[k] = grid.origin[k] + grid.cells[k] * grid.cell_size / 2;
    if (!camera.has_position) {
        Frame f = frame_of(automatic_forward, camera.fov, size);
        double distance = 0;
        for (int corner = 0; corner < 8; corner++) {
            double p[3];
            for (int k = 0; k < 3; k++)
                p[k] = grid.origin[k] + (corner >> k & 1) * grid.cells[k] * grid.cell_size - camera.target[k];
            double fitting = fmax(fabs(dot(p, f.right)) / f.half_width, fabs(dot(p, f.down)) / f.half_height);
            distance = fmax(distance, fitting / automatic_fill - (camera.orthographic ? 0 : dot(p, f.forward)));
            distance = fmax(distance, -dot(p, f.forward));
        }
        for (int k = 0; k < 3; k++)
            camera.position[k] = camera.target[k] - distance * f.forward[k];
    }
    camera.has_position = camera.has_target = true;
    return camera;
}

Lens bw_aim_camera(const bw_scene *scene, const int size[2]) {
    bw_grid grid = bw_domain_grid(&scene->domain);
    bw_camera camera = bw_scene_camera(scene, size);
    double way[3], corner[3];
    for (int k = 0; k < 3; k++)
        way[k] = camera.target[k] - camera.position[k];
    Frame f = frame_of(way, camera.fov, size);
    double pixel = 2 * f.half_height / size[1], distance = sqrt(dot(way, way));
    for (int k = 0; k < 3; k++) {
        double across = -f.half_width * f.right[k] - f.half_height * f.down[k];
        corner[k] = f.forward[k] + (camera.orthographic ? 0 : across);
        camera.position[k] += camera.orthographic ? distance * across : 0;
    }
    if (camera.orthographic)
        pixel *= distance / grid.cell_size;
    return (Lens){bw_place_in_grid(&grid, camera.position), bw_vec(corner, 1), bw_vec(f.right, pixel),
                  bw_vec(f.down, pixel), camera.orthographic};
}
