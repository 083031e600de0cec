#include "capture.h"

#include <stdlib.h>
#include <string.h>

void capture_screenshot(Capture *capture, bw_sim *sim, bw_renderer *renderer, bw_view view) {
    const Job *job = capture->job;
    Path path = free_path(format_path("%s/%s-shot-", job->folder, job->name).text, ".png");
    memcpy(view.size, bw_sim_scene(sim)->output.size, sizeof view.size);
    uint8_t *pixels = malloc(4 * (size_t)view.size[0] * (size_t)view.size[1]);
    bw_error error;
    bw_status status = pixels ? bw_renderer_set_view(renderer, &view, &error) : fail_out_of_memory(&error);
    if (status == BW_OK)
        status = bw_render(renderer, pixels, &error);
    if (status == BW_OK)
        status = bw_picture_save(job->folder, basename(path.text), view.size, pixels, &error);
    free(pixels);
    if (status == BW_OK)
        link_notify(capture->link, "Saved %s", path.text);
    else
        link_notify(capture->link, "No screenshot: %s", error.message);
}

static bw_status add_frame(Capture *capture, bw_sim *sim, const bw_script *script, bw_error *error) {
    if (!capture->exporter) {
        const Job *job = capture->job;
        capture->folder = free_path(format_path("%s/%s-take-", job->folder, job->name).text, "");
        capture->frames = 0;
        bw_export_options files = {
            .folder = capture->folder.text, .name = job->name, .first_number = 1, .script = script};
        TRY(bw_exporter_create(sim, &files, &capture->exporter, error));
    }
    capture->frames++;
    return bw_exporter_add(capture->exporter, true, error);
}

static void report_failure(Capture *capture, const bw_error *error) {
    link_lock(capture->link)->recording = false;
    link_unlock(capture->link);
    link_notify(capture->link, "The recording failed: %s", error->message);
}

void capture_frame(Capture *capture, bw_sim *sim, const bw_script *script) {
    bw_error error;
    if (add_frame(capture, sim, script, &error) != BW_OK) {
        capture_end_take(capture);
        report_failure(capture, &error);
    }
}

void capture_end_take(Capture *capture) {
    if (!capture->exporter)
        return;
    bw_error error;
    if (bw_exporter_finish(capture->exporter, &error) == BW_OK)
        link_notify(capture->link, "Recorded %s in %s", format_frames(capture->frames).text, capture->folder.text);
    else
        report_failure(capture, &error);
    bw_exporter_destroy(capture->exporter);
    capture->exporter = nullptr;
}
