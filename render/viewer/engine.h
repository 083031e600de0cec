/* The simulation thread. It alone touches the script, the simulation and the renderer. */
#ifndef BILLOW_ENGINE_H
#define BILLOW_ENGINE_H

#include "capture.h"
#include "pictures.h"
#include "source.h"

typedef struct Engine {
    pthread_t thread;
    const Options *options;
    Link *link;
    Pictures *pictures;
    Source source;
    Capture capture;

    State orders; /* those in hand */
    Settings settings;
    bw_script *script;
    bw_sim *sim;
    bw_renderer *renderer;
    bw_stats stats; /* of the last whole frame */
    bool midway;    /* through the next */
    bool start_is_edited;
    bw_error scene_error, failure; /* of the newest scene, and of the simulation; BW_OK for none */

    bool stale, reduced; /* the picture is out of date, or not at full size */
    int reduction;       /* to use while things move */
    double render_ms;
    double next_frame_at, rendered_at, touched_at; /* by seconds_now() */
} Engine;

bw_status engine_start(Engine *engine, const Options *options, const Job *job, Link *link, Pictures *pictures,
                       bw_error *error);

/* Waits for the pair of steps in hand. */
void engine_stop(Engine *engine);

#endif
