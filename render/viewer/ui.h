/* The widgets of Dear ImGui, for C. Lengths are in points, which the display's scale turns into pixels. Only a button's
 * label goes through ImGui's "##" parsing; all other text is shown as it is. */
#ifndef BILLOW_UI_H
#define BILLOW_UI_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

struct GLFWwindow;

typedef struct Point {
    float x, y;
} Point;

typedef struct Rect {
    float x, y, width, height;
} Rect;

typedef uint32_t Color; /* 0xRRGGBBAA */

#define COLOR_WELL 0x0e0f12ffU
#define COLOR_PANEL 0x1a1c21ffU
#define COLOR_BAR 0x15161affU
#define COLOR_FIELD 0x272a31ffU
#define COLOR_HOVER 0x363a44ffU
#define COLOR_FILL 0x46506affU
#define COLOR_TEXT 0xe3e5eaffU
#define COLOR_LABEL 0xaab0bcffU
#define COLOR_DIM 0x7b8190ffU
#define COLOR_ACCENT 0xf5a45dffU
#define COLOR_ACCENT_DIM 0x5c4028ffU
#define COLOR_ALARM 0x8f2a30ffU

constexpr int UI_LINE = 16;  /* the height of text */
constexpr int UI_FIELD = 24; /* and of widgets */

void ui_start(struct GLFWwindow *window);
void ui_stop(void);

/* Returns the window's size. */
Point ui_begin_frame(void);
void ui_end_frame(void);

float ui_pixels_a_point(void);
bool ui_is_typing(void);
bool ui_is_dragging(void);

/* ---- Layout ---- */

/* A height of 0 fits the contents. Such a panel floats above the others. */
void ui_begin_panel(const char *id, Rect rect, Color color, Point padding);
void ui_end_panel(void);

/* Tells apart widgets that would have the same name. */
void ui_begin_group(int id);
void ui_end_group(void);

/* The next widget's place, as wide as the room left. */
Rect ui_cursor(void);
void ui_place(Point at);
void ui_same_line(float gap);
void ui_space(float height);

/* A label, and room for one value widget. Returns whether the reset button of a changed row was clicked. */
bool ui_begin_row(const char *label, bool changed);
void ui_end_row(void);

/* ---- Widgets: true if changed or clicked ---- */

void ui_heading(const char *text);
void ui_text(Color color, const char *text);
void ui_tooltip(const char *text); /* of the last widget */
void ui_width(float width);        /* of the next value widget */

bool ui_button(const char *label, bool on, float width); /* a width of 0 fits the label */
bool ui_reset_button(void);
bool ui_slider(double *value, double low, double high);
bool ui_numbers(double *values, int count, double speed, const char *format);
bool ui_color(float color[3]);
bool ui_check(bool *value);
bool ui_string(char *text, size_t size);

/* ---- Drawing by hand, in the current panel ---- */

typedef struct Pointer {
    Point at, moved;
    float wheel;
    bool hovers, pressed, released, shift, alt;
    bool left, other; /* buttons held since a press in the area */
} Pointer;

Pointer ui_area(const char *id, Rect rect);

void ui_line(Point from, Point to, Color color, float thickness);
void ui_box(Rect rect, Color color, float rounding);
void ui_triangle(Point a, Point b, Point c, Color color);
void ui_image(Rect rect, unsigned texture, Point repeats);

/* `align` is 0 for text that starts at the point, 1 for text that ends there. Returns its width. */
float ui_label(Point at, float align, Color color, bool bold, const char *text);

#ifdef __cplusplus
}
#endif

#endif
