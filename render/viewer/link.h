/* All that the main thread and the simulation thread share, other than pictures. The lock is only held to copy. */
#ifndef BILLOW_LINK_H
#define BILLOW_LINK_H

#include "report.h"

#include <pthread.h>

typedef struct Message {
    char text[sizeof(bw_error)];
} Message;

typedef struct State {
    /* What the window wants. The simulation also moves the goal as it plays, and stops at the end. */
    bool playing, recording, dragging, quit;
    int goal;     /* the frame to reach */
    bw_view view; /* at full size */

    /* Requests, which the simulation clears as it takes them. */
    bool restart, reload, redraw, screenshot;

    /* What the simulation answers. */
    int frame;        /* the last whole one */
    int heading;      /* the frame in hand: the earliest at which it can stop */
    bool running;     /* there is a simulation */
    bool resting;     /* everything asked for is done, and the picture is final */
    bw_error problem; /* BW_OK for none; lasts as long as its cause */
    Message notice;   /* passes */
    int notices;
} State;

typedef struct Link {
    pthread_mutex_t lock;
    pthread_cond_t changed;
    State state;
    Settings settings; /* for the next reload */
    Report *report;    /* the newest, until the window takes it */
    bool news;         /* for the window */
} Link;

void link_open(Link *link);
void link_close(Link *link);

State *link_lock(Link *link);
void link_unlock(Link *link);

/* Unlocks after the window has asked for something. */
void link_send(Link *link);

/* With the lock held: lets it go until the next link_send, or until seconds_now() reaches `deadline`. */
void link_wait(Link *link, double deadline);

/* From either thread, without the lock. */
[[gnu::format(printf, 2, 3)]] void link_notify(Link *link, const char *format, ...);

#endif
