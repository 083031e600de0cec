/* The window, its OpenGL context and its events. All but window_wake and window_lend belong to the main thread. */
#ifndef BILLOW_WINDOW_H
#define BILLOW_WINDOW_H

#include "app/app.h"

#include <GLFW/glfw3.h>
#include <glad/gl.h>

/* Widgets need this many to find their size and state. */
enum { SETTLING_FRAMES = 3 };

/* A character as the keyboard's layout gives it, in lower case, or a GLFW_KEY_ for a key that has none. */
typedef struct Key {
    int code;
    bool control;
} Key;

typedef struct Window {
    GLFWwindow *shown, *hidden; /* the hidden one has the simulation thread's context, which shares buffers */
    GladGLContext gl;
    int owed_frames; /* to draw before idling */
    Key keys[64];    /* pressed since the last frame */
    int key_count;
    char title[512];
} Window;

/* Close it even if this fails. */
bw_status window_open(Window *window, const int size[2], bw_error *error);
void window_close(Window *window);

/* Handles events, waiting up to `seconds` for one unless a frame is owed. */
void window_wait(Window *window, double seconds);
void window_wake(void);

void window_show_frame(Window *window, const char *title);

/* Makes the hidden context current on the calling thread, or gives it back with its work finished. */
void window_lend(const Window *window, bool lent);

#endif
