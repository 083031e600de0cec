/* The visible colliders, as a table on every device. */
#include <string.h>

#include "render/renderer.h"

static_assert(sizeof(Prop) == PROP_WORDS * sizeof(int), "kernels read props word by word");

static Prop prop_of(const bw_sim *sim, const bw_collider *collider) {
    Shape shape = bw_shape_in_cells(sim, &collider->body, bw_collider_parts(collider));
    Body b = shape.body;
    b.offset = (Vec){b.offset.x + (float)b.cell[0], b.offset.y + (float)b.cell[1], b.offset.z + (float)b.cell[2]};
    return (Prop){b, bw_vec(collider->color, 1), shape.model};
}

bw_status bw_place_props(bw_renderer *r, bw_error *error) {
    bw_sim *sim = r->sim;
    bool changed = false;
    r->prop_count = 0;
    for (const bw_collider *c = sim->scene.colliders; c < sim->scene.colliders + sim->scene.collider_count; c++) {
        if (!c->visible)
            continue;
        Prop prop = prop_of(sim, c), *held = &r->props[r->prop_count++];
        changed = changed || memcmp((const void *)held, (const void *)&prop, sizeof prop) != 0;
        *held = prop;
    }
    if (!changed)
        return BW_OK;
    for (int s = sim->team.begin; s < sim->team.end; s++) {
        bw_device *device = bw_team_device(&sim->team, s);
        device->backend->upload(device, BW_MAIN, r->prop_table.array.at[s], r->props, r->prop_count * sizeof(Prop));
    }
    return bw_team_finish(&sim->team, error);
}

bool bw_props_are_plain(const bw_renderer *r) {
    for (int k = 0; k < r->prop_count; k++)
        if (r->props[k].body.shape != SPHERE && r->props[k].body.shape != BOX)
            return false;
    return true;
}
