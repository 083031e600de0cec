/* Each pass as a change to the scene that the renderer sees. */
#include <math.h>

#include "render/renderer.h"

/* White smoke under a red, a green and a blue sun: from the picture's right, top and back, or the opposites. */
static void light_three_ways(bw_scene *scene, Lens lens, double sign) {
    bw_look *look = &scene->look;
    const double right[3] = {lens.right.x, lens.right.y, lens.right.z},
                 down[3] = {lens.down.x, lens.down.y, lens.down.z};
    scene->light_count = 3;
    for (int k = 0; k < 3; k++) {
        /* Such that smoke in full light from the side has a value of 1. */
        scene->lights[k] = (bw_light){.type = BW_LIGHT_SUN, .intensity = M_PI / (0.5 + 0.9 * look->bounce)};
        scene->lights[k].color[k] = look->color[k] = 1;
        look->sky[k] = 0;
    }
    for (int axis = 0; axis < 3; axis++) {
        int p = (axis + 1) % 3, q = (axis + 2) % 3;
        scene->lights[0].direction[axis] = -sign * right[axis];
        scene->lights[1].direction[axis] = sign * down[axis];
        scene->lights[2].direction[axis] = -sign * (right[p] * down[q] - right[q] * down[p]);
    }
    look->flame = look->embers = look->firelight = 0;
    look->ground = false;
}

Lens bw_prepare_pass(bw_renderer *r, bw_pass pass) {
    bw_scene *scene = &r->scene;
    *scene = r->sim->scene;
    Lens lens = bw_aim_camera(scene, r->view.size[0] ? r->view.size : scene->output.size);
    r->pass = pass;
    r->is_tinted = r->sim->tints[0];
    if (r->view.cutout) {
        scene->look.transparent = true;
        scene->look.ground = false;
    }
    if (pass == BW_PASS_POSITIVE || pass == BW_PASS_NEGATIVE) {
        light_three_ways(scene, lens, pass == BW_PASS_POSITIVE ? 1 : -1);
        r->is_tinted = false;
    }
    return lens;
}
