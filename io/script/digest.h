/* A scene's settings by their paths, which tell whether and where two scenes differ. */
#ifndef BW_DIGEST_H
#define BW_DIGEST_H

#include "billow.h"

#include <jansson.h>

/* What is animated is known by a hash of its values up to this frame. NULL if memory ran out. */
json_t *bw_digest_make(const bw_scene *scene, int last_frame);

typedef struct bw_changes {
    bool physics;
    unsigned formats; /* whose files would differ, if the physics does not */
    char first[512];  /* in words; a change of physics comes first */
} bw_changes;

/* A setting that `before` does not know is from a later version, and does not count. */
bw_changes bw_digest_compare(const json_t *before, const json_t *now);

#endif
