#include "ui.h"

#include <GLFW/glfw3.h>
#include <algorithm>
#include <cfloat>
#include <cmath>
#include <imgui.h>
#include <imgui_impl_glfw.h>
#include <imgui_impl_opengl3.h>

#ifdef HAS_ROBOTO
static unsigned char regular_font[] = {
#embed "Roboto-Regular.ttf"
};
static unsigned char bold_font[] = {
#embed "Roboto-Medium.ttf"
};
#endif

static GLFWwindow *window;
static ImFont *bold;
static float pixels, unit; /* pixels in a point, and ImGui's units, which are the window's */

static ImVec2 scaled(Point point) { return {point.x * unit, point.y * unit}; }
static Point unscaled(ImVec2 vector) { return {vector.x / unit, vector.y / unit}; }
static ImVec2 start_of(Rect rect) { return scaled({rect.x, rect.y}); }
static ImVec2 end_of(Rect rect) { return scaled({rect.x + rect.width, rect.y + rect.height}); }
static ImU32 packed(Color c) { return IM_COL32(c >> 24, c >> 16 & 255, c >> 8 & 255, c & 255); }

static void load_fonts() {
    ImFontAtlas *atlas = ImGui::GetIO().Fonts;
    atlas->Clear();
    ImFontConfig config;
    config.SizePixels = std::round(UI_LINE * pixels);
#ifdef HAS_ROBOTO
    static const ImWchar letters[] = {0x20, 0x24f, 0x370, 0x52f, 0x2010, 0x2027, 0};
    config.FontDataOwnedByAtlas = false;
    config.RasterizerMultiply = 1.15f;
    atlas->AddFontFromMemoryTTF(regular_font, sizeof regular_font, 0, &config, letters);
    bold = atlas->AddFontFromMemoryTTF(bold_font, sizeof bold_font, 0, &config, letters);
#else
    config.SizePixels = std::round(13 * pixels);
    bold = atlas->AddFontDefault(&config);
#endif
    ImGui::GetIO().FontGlobalScale = unit / pixels;
    ImGui_ImplOpenGL3_DestroyDeviceObjects();
}

static void set_style() {
    ImGuiStyle &style = ImGui::GetStyle() = ImGuiStyle();
    style.WindowBorderSize = 0;
    style.WindowMinSize = {1, 1};
    style.FramePadding = {10, (UI_FIELD - UI_LINE) / 2.0f};
    style.ItemSpacing = {6, 4};
    style.FrameRounding = style.GrabRounding = style.PopupRounding = 4;
    style.ScrollbarSize = 10;
    style.GrabMinSize = 2;
    style.ScaleAllSizes(unit);
    const struct {
        ImGuiCol index;
        Color color;
    } theme[] = {{ImGuiCol_Text, COLOR_TEXT},
                 {ImGuiCol_PopupBg, COLOR_BAR},
                 {ImGuiCol_Border, COLOR_HOVER},
                 {ImGuiCol_FrameBg, COLOR_FIELD},
                 {ImGuiCol_FrameBgHovered, COLOR_HOVER},
                 {ImGuiCol_FrameBgActive, COLOR_HOVER},
                 {ImGuiCol_ButtonActive, COLOR_FILL},
                 {ImGuiCol_CheckMark, COLOR_ACCENT},
                 {ImGuiCol_SliderGrab, 0},
                 {ImGuiCol_SliderGrabActive, COLOR_ACCENT},
                 {ImGuiCol_ScrollbarBg, 0},
                 {ImGuiCol_ScrollbarGrab, COLOR_HOVER},
                 {ImGuiCol_TextSelectedBg, COLOR_ACCENT_DIM}};
    for (const auto &entry : theme)
        style.Colors[entry.index] = ImColor(packed(entry.color));
}

void ui_start(GLFWwindow *glfw_window) {
    window = glfw_window;
    ImGui::CreateContext();
    ImGui::GetIO().IniFilename = nullptr;
    ImGui::GetIO().ConfigDragClickToInputText = true;
    ImGui_ImplGlfw_InitForOpenGL(window, true);
    ImGui_ImplOpenGL3_Init("#version 330 core");
}

void ui_stop() {
    ImGui_ImplOpenGL3_Shutdown();
    ImGui_ImplGlfw_Shutdown();
    ImGui::DestroyContext();
}

/* On X11 the window's units are pixels. On Wayland they are points, and the framebuffer is larger. */
static void follow_scale() {
    float content = 1;
    int width = 0, framebuffer = 0;
    glfwGetWindowContentScale(window, &content, nullptr);
    glfwGetWindowSize(window, &width, nullptr);
    glfwGetFramebufferSize(window, &framebuffer, nullptr);
    float wanted = width > 0 && framebuffer > 0 ? content * (float(width) / float(framebuffer)) : content;
    if (content == pixels && wanted == unit)
        return;
    pixels = content;
    unit = wanted;
    load_fonts();
    set_style();
}

Point ui_begin_frame() {
    follow_scale();
    ImGui_ImplOpenGL3_NewFrame();
    ImGui_ImplGlfw_NewFrame();
    ImGui::NewFrame();
    return unscaled(ImGui::GetIO().DisplaySize);
}

void ui_end_frame() {
    ImGui::Render();
    ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
}

float ui_pixels_a_point() { return pixels; }
bool ui_is_typing() { return ImGui::GetIO().WantTextInput; }
bool ui_is_dragging() { return ImGui::IsAnyItemActive() && ImGui::IsAnyMouseDown(); }

/* ---- Layout ---- */

void ui_begin_panel(const char *id, Rect rect, Color color, Point padding) {
    bool floats = rect.height == 0;
    ImGui::SetNextWindowPos(start_of(rect));
    ImGui::SetNextWindowSize(scaled({rect.width, rect.height}));
    ImGui::PushStyleColor(ImGuiCol_WindowBg, packed(color));
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, scaled(padding));
    ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, floats ? 6 * unit : 0);
    ImGui::Begin(id, nullptr,
                 ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoResize | ImGuiWindowFlags_NoMove |
                     ImGuiWindowFlags_NoNav | ImGuiWindowFlags_NoFocusOnAppearing |
                     (floats ? ImGuiWindowFlags_NoScrollbar : ImGuiWindowFlags_NoBringToFrontOnFocus));
    ImGui::PopStyleVar(2);
    ImGui::PopStyleColor();
}

void ui_end_panel() { ImGui::End(); }
void ui_begin_group(int id) { ImGui::PushID(id); }
void ui_end_group() { ImGui::PopID(); }

Rect ui_cursor() {
    Point at = unscaled(ImGui::GetCursorScreenPos());
    return {at.x, at.y, ImGui::GetContentRegionAvail().x / unit, UI_FIELD};
}

void ui_place(Point at) { ImGui::SetCursorScreenPos(scaled(at)); }
void ui_same_line(float gap) { ImGui::SameLine(0, gap * unit); }
void ui_space(float height) { ImGui::Dummy(scaled({0, height})); }

bool ui_begin_row(const char *label, bool changed) {
    const float column = 116;
    Rect row = ui_cursor(), room = {row.x, row.y, column - (changed ? UI_FIELD : 4), UI_FIELD};
    ImGui::PushID(label);
    ImGui::Dummy(scaled({room.width, room.height}));
    ImGui::PushClipRect(start_of(room), end_of(room), true);
    float width = ui_label({row.x, row.y + 4}, 0, changed ? COLOR_ACCENT : COLOR_LABEL, false, label);
    ImGui::PopClipRect();
    if (width > room.width)
        ui_tooltip(label);
    ui_same_line(0);
    bool reset = changed && ui_reset_button();
    ui_place({row.x + column, row.y});
    ui_width(row.width - column);
    return reset;
}

void ui_end_row() { ImGui::PopID(); }

/* ---- Widgets ---- */

void ui_heading(const char *text) {
    ui_space(4);
    ImGui::PushFont(bold);
    ui_text(COLOR_TEXT, text);
    ImGui::PopFont();
    ui_space(0);
}

void ui_text(Color color, const char *text) {
    ImGui::PushStyleColor(ImGuiCol_Text, packed(color));
    ImGui::TextWrapped("%s", text);
    ImGui::PopStyleColor();
}

void ui_tooltip(const char *text) {
    if (ImGui::IsItemHovered() && !ImGui::IsItemActive())
        ImGui::SetTooltip("%s", text);
}

void ui_width(float width) { ImGui::SetNextItemWidth(width * unit); }

bool ui_button(const char *label, bool on, float width) {
    ImGui::PushStyleColor(ImGuiCol_Button, packed(on ? COLOR_ACCENT_DIM : COLOR_FIELD));
    ImGui::PushStyleColor(ImGuiCol_ButtonHovered, packed(on ? COLOR_ACCENT_DIM : COLOR_HOVER));
    ImGui::PushStyleColor(ImGuiCol_Text, packed(on ? COLOR_ACCENT : COLOR_TEXT));
    bool clicked = ImGui::Button(label, scaled({width, UI_FIELD}));
    ImGui::PopStyleColor(3);
    return clicked;
}

bool ui_reset_button() {
    Rect at = ui_cursor();
    bool clicked = ImGui::InvisibleButton("reset", scaled({UI_FIELD, UI_FIELD}));
    Color color = ImGui::IsItemHovered() ? COLOR_TEXT : COLOR_DIM;
    ui_line({at.x + 8, at.y + 8}, {at.x + 15, at.y + 15}, color, 1.5f);
    ui_line({at.x + 8, at.y + 15}, {at.x + 15, at.y + 8}, color, 1.5f);
    ui_tooltip("Reset to the scene's value");
    return clicked;
}

/* A bar that fills, drawn under a slider that shows only its number. */
bool ui_slider(double *value, double low, double high) {
    Rect bar = ui_cursor();
    bar.width = ImGui::CalcItemWidth() / unit;
    ui_box(bar, COLOR_FIELD, 4);
    bar.width *= float(std::min((*value - low) / (high - low), 1.0));
    if (bar.width >= 1)
        ui_box(bar, COLOR_FILL, 4);
    ImGui::PushStyleColor(ImGuiCol_FrameBg, 0U);
    ImGui::PushStyleColor(ImGuiCol_FrameBgHovered, packed(0xffffff14));
    ImGui::PushStyleColor(ImGuiCol_FrameBgActive, packed(0xffffff14));
    bool changed = ImGui::SliderScalar("##slider", ImGuiDataType_Double, value, &low, &high, "%.4g");
    ImGui::PopStyleColor(3);
    return changed;
}

bool ui_numbers(double *values, int count, double speed, const char *format) {
    return ImGui::DragScalarN("##numbers", ImGuiDataType_Double, values, count, float(speed), nullptr, nullptr, format);
}

bool ui_color(float color[3]) {
    if (ImGui::ColorButton("##swatch", {color[0], color[1], color[2], 1},
                           ImGuiColorEditFlags_NoTooltip | ImGuiColorEditFlags_NoDragDrop,
                           {ImGui::CalcItemWidth(), UI_FIELD * unit}))
        ImGui::OpenPopup("picker");
    if (!ImGui::BeginPopup("picker"))
        return false;
    bool changed = ImGui::ColorPicker3("##picker", color,
                                       ImGuiColorEditFlags_NoSidePreview | ImGuiColorEditFlags_NoSmallPreview |
                                           ImGuiColorEditFlags_DisplayHex);
    ImGui::EndPopup();
    return changed;
}

bool ui_check(bool *value) { return ImGui::Checkbox("##check", value); }

bool ui_string(char *text, size_t size) {
    return ImGui::InputText("##string", text, size,
                            ImGuiInputTextFlags_EnterReturnsTrue | ImGuiInputTextFlags_AutoSelectAll);
}

/* ---- Drawing by hand ---- */

Pointer ui_area(const char *id, Rect rect) {
    const ImGuiIO &io = ImGui::GetIO();
    ui_place({rect.x, rect.y});
    ImGui::InvisibleButton(id, scaled({std::max(rect.width, 1.0f), std::max(rect.height, 1.0f)}),
                           ImGuiButtonFlags_MouseButtonLeft | ImGuiButtonFlags_MouseButtonRight |
                               ImGuiButtonFlags_MouseButtonMiddle);
    Pointer pointer = {};
    pointer.at = unscaled(io.MousePos);
    pointer.hovers = ImGui::IsItemHovered();
    pointer.pressed = ImGui::IsItemActivated();
    pointer.released = ImGui::IsItemDeactivated();
    pointer.moved = unscaled(pointer.pressed ? ImVec2() : io.MouseDelta);
    pointer.wheel = pointer.hovers ? io.MouseWheel : 0;
    pointer.shift = io.KeyShift;
    pointer.alt = io.KeyAlt;
    pointer.left = ImGui::IsItemActive() && io.MouseDown[0];
    pointer.other = ImGui::IsItemActive() && !io.MouseDown[0];
    return pointer;
}

void ui_line(Point from, Point to, Color color, float thickness) {
    ImGui::GetWindowDrawList()->AddLine(scaled(from), scaled(to), packed(color), thickness * unit);
}

void ui_box(Rect rect, Color color, float rounding) {
    ImGui::GetWindowDrawList()->AddRectFilled(start_of(rect), end_of(rect), packed(color), rounding * unit);
}

void ui_triangle(Point a, Point b, Point c, Color color) {
    ImGui::GetWindowDrawList()->AddTriangleFilled(scaled(a), scaled(b), scaled(c), packed(color));
}

void ui_image(Rect rect, unsigned texture, Point repeats) {
    auto id = (ImTextureID)(uintptr_t)texture; // NOLINT(performance-no-int-to-ptr): it is never read as a pointer
    ImGui::GetWindowDrawList()->AddImage(id, start_of(rect), end_of(rect), {0, 0}, {repeats.x, repeats.y});
}

float ui_label(Point at, float align, Color color, bool is_bold, const char *text) {
    ImFont *font = is_bold ? bold : ImGui::GetFont();
    float width = font->CalcTextSizeA(ImGui::GetFontSize(), FLT_MAX, 0, text).x / unit;
    ImGui::GetWindowDrawList()->AddText(font, ImGui::GetFontSize(), scaled({at.x - align * width, at.y}), packed(color),
                                        text);
    return width;
}
