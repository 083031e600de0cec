#include "sim/models.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>

#include "sim/bake.h"
#include "sim/sim.h"

/* The kind of a sequence's file as it was read. */
enum { AS_READ = 0 };

/* Voxels come in this many widths to an octave, so that a body that grows is baked only now and then. */
static const double widths_an_octave = 8;

typedef struct Key {
    uint64_t identity;
    bw_shape shape;
    int frame, level;
    unsigned kind;
} Key;

struct bw_asset {
    Key key;
    bool is_used;
    bw_model file;
    bw_baked baked;
    double centre[3];
    size_t start; /* in the atlas; 0 until it is there */
    bw_asset *next;
};

unsigned bw_region_parts(const bw_body *body) {
    return !bw_has_geometry(body) ? 0 : body->shape == BW_SHAPE_POINTS ? BW_TREE : BW_VOXELS;
}

unsigned bw_collider_parts(const bw_collider *c) {
    return c->body.shape == BW_SHAPE_MESH ? BW_TREE | (c->filled ? BW_VOXELS : 0) : bw_region_parts(&c->body);
}

unsigned bw_emitter_parts(const bw_emitter *e) {
    bool deforms = e->body.shape == BW_SHAPE_MESH && e->inherit != 0 && e->body.geometry->frames > 1;
    return bw_region_parts(&e->body) | (deforms ? BW_TREE : 0);
}

static double files_a_second(const bw_sim *sim, const bw_body *body) {
    return body->fps > 0 ? body->fps : sim->scene.time.fps;
}

/* Rounding in a frame's time must not pick the file before. */
static int frame_at(const bw_sim *sim, const bw_body *body, double time) {
    return (int)fmin(floor(time * files_a_second(sim, body) + 1e-6), body->geometry->frames - 1);
}

double bw_sequence_rate(const bw_sim *sim, const bw_body *body, double time) {
    return bw_has_geometry(body) && frame_at(sim, body, time) + 1 < body->geometry->frames ? files_a_second(sim, body)
                                                                                           : 0;
}

static Key key_of(const bw_sim *sim, const bw_body *body, unsigned kind) {
    int level = kind == BW_VOXELS ? (int)lround(widths_an_octave * log2(body->scale)) : 0;
    return (Key){body->geometry->identity, body->shape, frame_at(sim, body, sim->models.time), level, kind};
}

/* The link that leads to the asset, or else the last. */
static bw_asset **find(bw_asset *const *link, Key key) {
    for (; *link; link = &(*link)->next) {
        Key own = (*link)->key;
        if (own.identity == key.identity && own.shape == key.shape && own.frame == key.frame &&
            own.level == key.level && own.kind == key.kind)
            break;
    }
    return (bw_asset **)link;
}

static void release(bw_asset *asset) {
    bw_model_release(&asset->file);
    free(asset->baked.words);
}

static bw_status out_of_memory(const bw_body *body, bw_error *error) {
    return bw_fail(error, BW_ERROR_DEVICE, "out of host memory for %s", body->geometry->name);
}

/* Adds an asset that was made, or releases one that was not. */
static bw_status keep(bw_models *models, const bw_body *body, bw_asset made, bw_status status, bw_error *error) {
    bw_asset *asset = status == BW_OK ? malloc(sizeof *asset) : nullptr;
    if (!asset) {
        release(&made);
        return status == BW_OK ? out_of_memory(body, error) : status;
    }
    *asset = made;
    *find(&models->assets, made.key) = asset;
    return BW_OK;
}

/* Gives NULL past the end of the sequence. */
static bw_status need_file(bw_sim *sim, const bw_body *body, int ahead, const bw_model **file, bw_error *error) {
    const bw_geometry *geometry = body->geometry;
    bw_asset made = {.key = key_of(sim, body, AS_READ)};
    made.key.frame += ahead;
    *file = made.key.frame == 0 ? &geometry->first : nullptr;
    if (*file || made.key.frame == geometry->frames)
        return BW_OK;
    if (!*find(&sim->models.assets, made.key)) {
        bw_status status = geometry->read(geometry, made.key.frame, &made.file, error);
        BW_TRY(keep(&sim->models, body, made, status, error));
    }
    bw_asset *asset = *find(&sim->models.assets, made.key);
    asset->is_used = true;
    *file = &asset->file;
    return BW_OK;
}

static bw_status need_part(bw_sim *sim, const bw_body *body, unsigned kind, bw_error *error) {
    const bw_model *file, *next = nullptr;
    BW_TRY(need_file(sim, body, 0, &file, error));
    if (kind == BW_TREE)
        BW_TRY(need_file(sim, body, 1, &next, error));
    bw_asset made = {.key = key_of(sim, body, kind), .is_used = true}, *known = *find(&sim->models.assets, made.key);
    if (known || !file) {
        if (known)
            known->is_used = true;
        return BW_OK;
    }
    if (next && (next->topology != file->topology || next->count != file->count))
        next = nullptr;
    made.baked = kind == BW_TREE
                     ? bw_bake_tree(file, next, body->shape == BW_SHAPE_MESH ? 3 : 1)
                     : bw_bake_voxels(file, sim->plan.grid.cell_size / exp2(made.key.level / widths_an_octave));
    for (int axis = 0; axis < 3; axis++)
        made.centre[axis] = bw_centre_of(file, axis);
    return keep(&sim->models, body, made, made.baked.words ? BW_OK : out_of_memory(body, error), error);
}

static bw_status need(bw_sim *sim, const bw_body *body, unsigned parts, bw_error *error) {
    for (unsigned kind = BW_TREE; kind <= BW_VOXELS; kind *= 2)
        if (parts & kind)
            BW_TRY(need_part(sim, body, kind, error));
    return BW_OK;
}

/* And marks the rest as unused, for the next time. */
static void drop_unused(bw_models *models) {
    for (bw_asset **link = &models->assets, *asset; (asset = *link);) {
        if (asset->is_used) {
            asset->is_used = false;
            link = &asset->next;
        } else {
            *link = asset->next;
            release(asset);
            free(asset);
        }
    }
}

/* What does not change drifts to the front of the list, and is not sent again. */
static bw_status fill_atlas(bw_models *models, bw_team *team, bw_error *error) {
    size_t end = 1;
    for (const bw_asset *asset = models->assets; asset; asset = asset->next)
        end += asset->baked.count;
    if (end > INT_MAX / 2)
        return bw_fail(error, BW_ERROR_INPUT, "the scene's meshes, points and volumes need more than 4 GiB together");
    bool grows = end > 1 && end > (size_t)models->layout.cells[0], sent = false;
    if (grows) {
        bw_team_settle(team);
        bw_array_destroy(team, &models->atlas);
        models->layout = bw_layout_make(BW_PLAIN, (int[]){(int)(end + end / 8), 1, 1}, nullptr, nullptr);
        bw_array_create(team, &models->atlas, &models->layout, sizeof(float));
    }
    end = 1;
    for (bw_asset *asset = models->assets; asset; end += asset->baked.count, asset = asset->next) {
        if (asset->baked.count == 0 || (asset->start == end && !grows))
            continue;
        for (int s = team->begin; s < team->end; s++) {
            bw_device *device = bw_team_device(team, s);
            device->backend->upload(device, BW_MAIN, bw_array_address(&models->atlas, s, (int64_t)end),
                                    asset->baked.words, asset->baked.count * sizeof(float));
        }
        asset->start = end;
        sent = true;
    }
    return sent ? bw_team_finish(team, error) : BW_OK;
}

bw_status bw_models_update(bw_sim *sim, double time, bw_error *error) {
    const bw_scene *scene = &sim->scene;
    sim->models.time = time;
    for (int k = 0; k < scene->collider_count; k++)
        BW_TRY(need(sim, &scene->colliders[k].body, bw_collider_parts(&scene->colliders[k]), error));
    for (int k = 0; k < scene->emitter_count; k++)
        BW_TRY(need(sim, &scene->emitters[k].body, bw_emitter_parts(&scene->emitters[k]), error));
    for (int k = 0; k < scene->force_count; k++)
        if (scene->forces[k].has_shape)
            BW_TRY(need(sim, &scene->forces[k].body, bw_region_parts(&scene->forces[k].body), error));
    drop_unused(&sim->models);
    return fill_atlas(&sim->models, &sim->team, error);
}

void bw_models_destroy(bw_models *models, bw_team *team) {
    while (models->assets)
        drop_unused(models);
    bw_array_destroy(team, &models->atlas);
}

static int placed(const bw_asset *asset, int offset) { return offset ? (int)asset->start - 1 + offset : 0; }

Model bw_model_of(const bw_sim *sim, const bw_body *body, unsigned parts, double centre[3], double half[3]) {
    const bw_models *models = &sim->models;
    double scale = body->scale / sim->plan.grid.cell_size, radius = body->shape == BW_SHAPE_POINTS ? body->radius : 0;
    const bw_asset *voxels = parts & BW_VOXELS ? *find(&models->assets, key_of(sim, body, BW_VOXELS)) : nullptr;
    const bw_asset *tree = parts & BW_TREE ? *find(&models->assets, key_of(sim, body, BW_TREE)) : nullptr;
    const bw_asset *outer = tree ? tree : voxels;
    Model m = voxels ? voxels->baked.model : (Model){0};
    if (voxels) {
        const double *width = voxels->baked.voxel;
        m.voxels = placed(voxels, m.voxels);
        m.per_cell =
            (Vec){(float)(1 / (width[0] * scale)), (float)(1 / (width[1] * scale)), (float)(1 / (width[2] * scale))};
    }
    if (tree) {
        const Model *own = &tree->baked.model;
        m.nodes = placed(tree, own->nodes);
        m.node_count = own->node_count;
        m.corners = placed(tree, own->corners);
        m.moves = placed(tree, own->moves);
        m.normals = placed(tree, own->normals);
        m.progress = own->moves ? (float)fmax(models->time * files_a_second(sim, body) - tree->key.frame, 0) : 0;
    }
    m.scale = (float)scale;
    m.radius = (float)(radius * scale);
    for (int axis = 0; axis < 3 && outer; axis++) {
        centre[axis] = outer->centre[axis];
        half[axis] = outer->baked.half[axis] + radius;
    }
    return m;
}

double bw_longest_move(const bw_sim *sim, const bw_body *body) {
    const bw_asset *tree = bw_has_geometry(body) ? *find(&sim->models.assets, key_of(sim, body, BW_TREE)) : nullptr;
    return tree ? tree->baked.longest_move : 0;
}
