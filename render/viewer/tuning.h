/* The settings that differ from the scene file: those of the command line, and every edit since. */
#ifndef BILLOW_TUNING_H
#define BILLOW_TUNING_H

#include "files.h"

typedef struct Tuning {
    Settings settings;
    bool unsent, unsaved;
    Path file;   /* where they are saved */
    Stamp owned; /* the version of it that this viewer loaded or wrote */
    Path stem;   /* of the scene's path */
} Tuning;

/* A param's name is matched as it is. A path also matches its other spellings and its components. */
typedef struct Name {
    const char *text;
    bool is_param;
} Name;

#define PATH(text) ((Name){text, false})

/* Close it even if this fails. */
bw_status tuning_open(Tuning *tuning, const Options *options, const char *scene_name, bw_error *error);
void tuning_close(Tuning *tuning);

bool tuning_has(const Tuning *tuning, Name name);

/* Replaces `values` with those last set, which the simulation may not have reached yet. */
void tuning_get(const Tuning *tuning, Name name, double *values, int count);

void tuning_set(Tuning *tuning, Name name, const char *value);
void tuning_set_numbers(Tuning *tuning, Name name, const double *values, int count);
void tuning_reset(Tuning *tuning, Name name);
void tuning_remove(Tuning *tuning, int index);

/* Writes tuning->file, having moved it to a free name if the file there is somebody else's. */
bw_status tuning_save(Tuning *tuning, bw_error *error);

#endif
