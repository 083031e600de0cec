/* What a simulation writes and reads back. Part of billow.h. */
#ifndef BILLOW_FILES_H
#define BILLOW_FILES_H

#include "../billow.h" /* NOLINT(misc-header-include-cycle): so that this file can be read alone */

#ifdef __cplusplus
extern "C" {
#endif

/* Writes bw_render's pixels as the PNG file FOLDER/NAME, whole or not at all. The folder is made if missing. */
BW_API bw_status bw_picture_save(const char *folder, const char *name, const int size[2], const uint8_t *pixels,
                                 bw_error *error);

/* ---- Checkpoints ---- */

/* Writes the state at the end of a frame as FOLDER/NAME, whole or not at all. All ranks must share the folder. */
BW_API bw_status bw_sim_save(bw_sim *sim, const char *folder, const char *name, bw_error *error);

/* As bw_sim_create, but at a checkpoint's frame, on any devices. It refuses a scene whose physics differs. */
BW_API bw_status bw_sim_restore(const bw_scene *scene, const bw_sim_options *options, const char *path, bw_sim **sim,
                                bw_error *error);

/* ---- Caches ---- */

/* A run's VDB files. */
typedef struct bw_cache bw_cache;

typedef struct bw_cache_info {
    bw_grid grid;
    int first_number, last_frame;
    const bool *frames; /* which of those from 0 to last_frame it has */
    uint64_t identity;  /* of the run that wrote it */
} bw_cache_info;

/* Takes the files of the run called `name`, or else of the only run in the folder. */
BW_API bw_status bw_cache_open(const char *folder, const char *name, bw_cache **cache, bw_error *error);
BW_API void bw_cache_destroy(bw_cache *cache);
BW_API const bw_cache_info *bw_cache_describe(const bw_cache *cache);

/* Puts a frame in a simulation of the same grid, for rendering. The scene is animated to its time. */
BW_API bw_status bw_cache_show(const bw_cache *cache, int frame, bw_sim *sim, bw_error *error);

/* ---- Runs ---- */

typedef struct bw_export_options {
    const char *folder;      /* made if missing */
    const char *name;        /* starts every file's name */
    int first_number;        /* the number that frame 1 gets */
    bool overwrite;          /* replace a different earlier run of this name in the folder */
    const bw_script *script; /* gives the manifest its params and the run its identity; may be NULL */
    const bw_cache *cache;   /* that the frames come from, if any */
    const bool *frames;      /* which from 0 to last_frame will be written; NULL is 1 to the scene's last */
    int last_frame;
    int checkpoint_every;                       /* frames; 0 is never */
    bool thumbnail;                             /* keep a small picture of the last frame, for bw_sweep_save */
    void (*note)(void *user, const char *text); /* hears where a run resumes, and why not later; may be NULL */
    void *user;
} bw_export_options;

/* Writes the formats of the scene's output on worker threads. Each file appears whole or not at all. In a cluster
 * each rank writes its planes of npy files and checkpoints, so those need a folder that all ranks share. */
typedef struct bw_exporter bw_exporter;

/* Whether this build and this machine can write what is asked for. Creating an exporter checks that too. */
BW_API bw_status bw_export_check(const bw_scene *scene, const bw_export_options *options, bw_error *error);

/* What the options point to must outlast it. Destroy it before the simulation. */
BW_API bw_status bw_exporter_create(bw_sim *sim, const bw_export_options *options, bw_exporter **exporter,
                                    bw_error *error);

/* Creates both, at the folder's newest good checkpoint that leaves no wanted file unwritten, or else at the start. */
BW_API bw_status bw_exporter_resume(const bw_scene *scene, const bw_sim_options *sim_options,
                                    const bw_export_options *options, bw_sim **sim, bw_exporter **exporter,
                                    bw_error *error);
BW_API void bw_exporter_destroy(bw_exporter *exporter);

/* Notes the current frame in the manifest and, if `write`, queues its files. It may report the failure of an earlier
 * frame's file. The frame at which a run resumed is not added again. */
BW_API bw_status bw_exporter_add(bw_exporter *exporter, bool write, bw_error *error);

/* Writes a checkpoint of the current frame, once every queued file is written. The one before it is kept too. */
BW_API bw_status bw_exporter_checkpoint(bw_exporter *exporter, bw_error *error);

/* Waits for every queued file and writes the manifest. If the last frame was added, it also makes the video, the
 * flipbook and the thumbnail. Call it after a failed simulation too. */
BW_API bw_status bw_exporter_finish(bw_exporter *exporter, bw_error *error);

/* Whether the folder holds this very run, finished, with every file that is asked for. */
BW_API bool bw_export_is_finished(const bw_scene *scene, const bw_export_options *options);

/* ---- Sweeps ---- */

typedef struct bw_variant {
    const char *folder;          /* inside the sweep's */
    const char *const *settings; /* NAME=VALUE, one for each thing that varies */
    const char *const *command;  /* the words that make it alone, ended by NULL */
    bool is_finished;
    const char *failure; /* or NULL */
} bw_variant;

typedef struct bw_sweep {
    const char *folder, *name;
    const bw_variant *variants;
    int variant_count, setting_count;
    int columns; /* of the contact sheet; 0 makes it about square */
} bw_sweep;

/* Writes the index, NAME.sweep.json, and if `sheet` the variants' thumbnails with their labels, as NAME.sweep.png. */
BW_API bw_status bw_sweep_save(const bw_sweep *sweep, bool sheet, bw_error *error);

#ifdef __cplusplus
}
#endif

#endif
