/* billow check: what a run would do, without allocating a grid or touching a file. */
#include "job.h"

#include <math.h>

static void print_param(const bw_param *param) {
    printf("param    %s = ", param->name);
    if (param->type == BW_PARAM_STRING)
        printf("\"%s\"", param->text);
    else if (param->type == BW_PARAM_BOOLEAN)
        printf("%s", param->value[0] != 0 ? "true" : "false");
    else if (param->type == BW_PARAM_VECTOR)
        printf("%g,%g,%g", param->value[0], param->value[1], param->value[2]);
    else
        printf("%g", param->value[0]);
    if (isfinite(param->min) || isfinite(param->max))
        printf(" (%g to %g)", param->min, param->max);
    printf("\n");
}

static void print_geometry(const char *list, int index, const bw_body *body) {
    if (!body->geometry)
        return;
    bw_geometry_info info = bw_geometry_describe(body->geometry);
    const char *part = body->shape == BW_SHAPE_MESH ? "triangle" : body->shape == BW_SHAPE_VOLUME ? "voxel" : "point";
    double low[3], high[3];
    bw_body_bounds(body, low, high);
    printf("shape    %s[%d]: %s, %d %s%s, %.3g x %.3g x %.3g m", list, index + 1, info.name, info.count, part,
           info.count == 1 ? "" : "s", body->scale * (high[0] - low[0]), body->scale * (high[1] - low[1]),
           body->scale * (high[2] - low[2]));
    if (info.frames > 1)
        printf(", in the first of %s", format_frames(info.frames).text);
    printf("\n");
}

static void print_geometries(const bw_scene *scene) {
    for (int index = 0; index < scene->emitter_count; index++)
        print_geometry("emitters", index, &scene->emitters[index].body);
    for (int index = 0; index < scene->collider_count; index++)
        print_geometry("colliders", index, &scene->colliders[index].body);
    for (int index = 0; index < scene->force_count; index++)
        print_geometry("forces", index, &scene->forces[index].body);
}

static void print_memory(const bw_plan *plan) {
    uint64_t bytes = 0;
    for (int slab = 0; slab < plan->slab_count; slab++)
        bytes += plan->slabs[slab].bytes;
    printf("memory   %s\n", format_bytes(bytes).text);
}

static void print_outputs(const Job *job, int first_number) {
    const bw_output *output = &job->scene->output;
    int number = first_number + job->first_frame - 1;
    printf("frames   %d to %d at %g fps, %s written\n", job->first_frame, job->last_frame, job->scene->time.fps,
           format_frames(output->formats ? job->frame_count : 0).text);
    const bw_timing *time = &job->scene->time;
    if (time->preroll != 0 || time->speed != 1)
        printf("time     frame f is at %g + %g x f / %g s\n", time->preroll, time->speed, time->fps);
    for (const char *const *name = (const char *const[]){"png", "exr", "vdb", "mp4", nullptr}; *name; name++) {
        unsigned format = 0;
        bw_format_parse(*name, &format, &(bw_error){0});
        if (!(output->formats & format))
            continue;
        printf("output   %s/%s.", job->folder, job->name);
        if (format == BW_FORMAT_MP4)
            printf("%s", *name);
        else
            printf("%04d.%s, ...", number, *name);
        printf(format == BW_FORMAT_VDB ? "\n" : " (%dx%d)\n", output->size[0], output->size[1]);
    }
    if (output->formats & BW_FORMAT_FLIPBOOK)
        printf("output   %s/%s.flipbook.png, ...\n", job->folder, job->name);
    if (output->formats & BW_FORMAT_NPY)
        printf("output   %s/%s.density.%04d.npy, ...\n", job->folder, job->name, number);
    printf("output   %s/%s.json\n", job->folder, job->name);
}

static bw_status check(const Options *options, const Job *job, bw_error *error) {
    bw_plan plan;
    TRY(bw_plan_make(job->scene, &job->sim, &plan, error));
    TRY(bw_export_check(job->scene, &job->files, error));
    if (!speaks(options))
        return BW_OK;

    printf("scene    %s\n", options->operand);
    int count = 0;
    const bw_param *params = bw_script_params(job->script, &count);
    for (int index = 0; index < count; index++)
        print_param(&params[index]);
    print_geometries(job->scene);
    print_plan(stdout, &plan);
    print_memory(&plan);
    print_outputs(job, options->first_number);
    return BW_OK;
}

bw_status command_check(const Options *options, bw_error *error) {
    Job job;
    bw_status status = job_open(options, &job, error);
    if (status == BW_OK)
        status = check(options, &job, error);
    job_close(&job);
    return status;
}
