/* The state at the end of a frame, in a file that any devices can take up. docs/batch.md has its format. */
#ifndef BW_CHECKPOINT_H
#define BW_CHECKPOINT_H

#include "io/output/json.h"
#include "io/script/digest.h"

/* The scene's digest, and the frame that it reaches to. NULL if memory ran out. */
json_t *bw_checkpoint_scene(const bw_scene *scene, int last_frame);

/* Every rank calls it. `scene` is the first's bw_checkpoint_scene, and `run` whatever else it wants kept, or NULL. */
bw_status bw_checkpoint_write(bw_sim *sim, const bw_folder *folder, const char *name, json_t *scene, json_t *run,
                              bw_error *error);

/* A file that cannot be used fails with BW_ERROR_FILE, here and below. */
typedef struct bw_checkpoint {
    char path[PATH_MAX + NAME_MAX + 2];
    FILE *file;
    json_t *index;
    int frame;
} bw_checkpoint;

/* Reads its index. Close it even if this fails. */
bw_status bw_checkpoint_open(bw_checkpoint *checkpoint, const char *path, bw_error *error);
void bw_checkpoint_close(bw_checkpoint *checkpoint);

bw_status bw_checkpoint_compare(const bw_checkpoint *checkpoint, const bw_scene *scene, bw_changes *changes,
                                bw_error *error);
bw_status bw_checkpoint_refuse(const bw_checkpoint *checkpoint, const bw_changes *changes, bw_error *error);

/* Every rank calls it. */
bw_status bw_checkpoint_load(const bw_checkpoint *checkpoint, const bw_scene *scene, const bw_sim_options *options,
                             bw_sim **sim, bw_error *error);

#endif
