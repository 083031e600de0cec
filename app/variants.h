/* Every combination of what --vary lists. */
#ifndef BILLOW_VARIANTS_H
#define BILLOW_VARIANTS_H

#include "app.h"

enum { MAX_VARIANTS = 10000, MAX_VARIED = 8 };

typedef struct Variants {
    Settings axes[MAX_VARIED]; /* each holds NAME=VALUE for every value of one name */
    int axis_count, count;
} Variants;

/* Free them even if this fails. */
bw_status variants_parse(const Settings *varied, Variants *variants, bw_error *error);
void variants_free(Variants *variants);

/* The last name changes fastest. */
const char *variant_setting(const Variants *variants, int index, int axis);

typedef struct FolderName {
    char text[200];
} FolderName;

/* Such as heat=100,seed=2. Two variants never get the same. */
FolderName variant_folder(const Variants *variants, int index);

#endif
