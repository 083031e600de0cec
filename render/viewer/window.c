#include "window.h"

#include "ui.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

enum { LEAST_WIDTH = 960, LEAST_HEIGHT = 480 };

static void on_event(GLFWwindow *shown) { ((Window *)glfwGetWindowUserPointer(shown))->owed_frames = SETTLING_FRAMES; }

static void on_change(GLFWwindow *shown, int) { on_event(shown); }

static void on_motion(GLFWwindow *shown, double, double) { on_event(shown); }

static void on_resize(GLFWwindow *shown, int, int) { on_event(shown); }

static void on_button(GLFWwindow *shown, int, int, int) { on_event(shown); }

/* Keys are queued, since a press and its release can both fall between two frames. */
static void on_key(GLFWwindow *shown, int key, int scancode, int action, int modifiers) {
    Window *window = glfwGetWindowUserPointer(shown);
    on_event(shown);
    bool counts = action == GLFW_PRESS || (action == GLFW_REPEAT && key == GLFW_KEY_RIGHT);
    if (!counts || ui_is_typing() || window->key_count == COUNT(window->keys))
        return;
    const char *name = glfwGetKeyName(key, scancode);
    int code = name && isalnum((unsigned char)*name) ? *name : key;
    window->keys[window->key_count++] = (Key){code < 128 ? tolower(code) : code, modifiers & GLFW_MOD_CONTROL};
}

static bw_status refuse(const char *problem, bw_error *error) {
    const char *cause = nullptr;
    glfwGetError(&cause);
    return fail(error, BW_ERROR_DEVICE, "%s (%s); 'billow run' writes the pictures without a window", problem,
                cause ? cause : "no reason given");
}

bw_status window_open(Window *window, const int size[2], bw_error *error) {
    *window = (Window){.owed_frames = SETTLING_FRAMES};
    if (!glfwInit())
        return refuse("there is no display to open a window on", error);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
    glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
    glfwWindowHint(GLFW_DEPTH_BITS, 0);
    glfwWindowHint(GLFW_STENCIL_BITS, 0);
    glfwWindowHint(GLFW_SCALE_TO_MONITOR, GLFW_TRUE);
    glfwWindowHint(GLFW_VISIBLE, GLFW_FALSE);
    GLFWwindow *shown = window->shown = glfwCreateWindow(size[0], size[1], "Billow", nullptr, nullptr);
    window->hidden = shown ? glfwCreateWindow(1, 1, "", nullptr, shown) : nullptr;
    if (!window->hidden)
        return refuse("the display cannot open a window with OpenGL 3.3", error);
    glfwMakeContextCurrent(shown);
    gladLoadGLContext(&window->gl, glfwGetProcAddress);
    glfwSwapInterval(1);

    glfwSetWindowSizeLimits(shown, LEAST_WIDTH, LEAST_HEIGHT, GLFW_DONT_CARE, GLFW_DONT_CARE);
    glfwSetWindowUserPointer(shown, window);
    glfwSetWindowRefreshCallback(shown, on_event);
    glfwSetWindowFocusCallback(shown, on_change);
    glfwSetCursorEnterCallback(shown, on_change);
    glfwSetCursorPosCallback(shown, on_motion);
    glfwSetScrollCallback(shown, on_motion);
    glfwSetFramebufferSizeCallback(shown, on_resize);
    glfwSetMouseButtonCallback(shown, on_button);
    glfwSetKeyCallback(shown, on_key);
    ui_start(shown); /* its callbacks call those above */
    glfwShowWindow(shown);
    return BW_OK;
}

void window_close(Window *window) {
    if (window->hidden)
        ui_stop();
    glfwTerminate();
}

void window_wait(Window *window, double seconds) {
    if (window->owed_frames > 0)
        glfwPollEvents();
    else
        glfwWaitEventsTimeout(seconds);
}

void window_wake(void) { glfwPostEmptyEvent(); }

void window_show_frame(Window *window, const char *title) {
    int width = 0, height = 0;
    glfwGetFramebufferSize(window->shown, &width, &height);
    window->gl.Viewport(0, 0, width, height);
    window->gl.Clear(GL_COLOR_BUFFER_BIT);
    ui_end_frame();
    glfwSwapBuffers(window->shown);
    if (strcmp(title, window->title) != 0) {
        snprintf(window->title, sizeof window->title, "%s", title);
        glfwSetWindowTitle(window->shown, title);
    }
    window->key_count = 0;
    window->owed_frames -= window->owed_frames > 0;
}

void window_lend(const Window *window, bool lent) {
    if (!lent)
        window->gl.Finish();
    glfwMakeContextCurrent(lent ? window->hidden : nullptr);
}
