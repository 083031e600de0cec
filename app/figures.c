/* Every name here is Billow's own, so none needs escaping. */
#include "figures.h"

#include <stdio.h>

void add_figure(Figures *figures, const char *name, double value) {
    figures->list[figures->count].name = name;
    figures->list[figures->count++].value = value;
}

static void print_cost(const Figures *figures, double ms, double bytes, bool json) {
    double share = 1e3 * bytes / ms / figures->copy_speed;
    printf(json ? "\"ms\": %.6g, \"mb\": %.6g, \"share_of_copy\": %.3g}" : "%10.4f ms %10.1f MB %4.0f%% of copy", ms,
           1e-6 * bytes, json ? share : 100 * share);
}

static void print_stages(const Figures *figures, bool json) {
    static const char *const names[BW_STAGE_COUNT] = {"velocity", "scalars", "emitters", "forces", "pressure"};
    printf("%s", json ? ", \"stages\": [" : "");
    for (int stage = 0, printed = 0; stage < BW_STAGE_COUNT; stage++)
        if (figures->stage_bytes[stage] > 0) {
            printf(json ? "%s{\"stage\": \"%s\", " : "%.0s\n    %-10s", printed++ ? ", " : "", names[stage]);
            print_cost(figures, figures->stage_ms[stage], figures->stage_bytes[stage], json);
        }
    printf("%s", json ? "]" : "");
}

static void print_profile(const Figures *figures, const bw_sim *sim, bool json) {
    bw_kernel_time times[128];
    int count = bw_sim_kernel_times(sim, times, COUNT(times));
    for (int k = 0; k < count; k++) {
        double each = json ? 1 : (double)times[k].launches;
        printf(json ? "%s{\"kernel\": \"%s\", \"variant\": %d, \"launches\": %lld, " : "%.0s\n    %-12s %d %7lld x",
               k ? ", " : ", \"profile\": [", times[k].name, times[k].variant, (long long)times[k].launches);
        print_cost(figures, times[k].ms / each, times[k].bytes / each, json);
    }
    printf("%s", json && count > 0 ? "]" : "");
}

void print_figures(const Figures *figures, const char *name, const bw_sim *sim, bool json) {
    const bw_plan *plan = bw_sim_plan(sim);
    printf(json ? "{\"case\": \"%s\", \"resolution\": %d, \"devices\": \"" : "%-8s %d on ", name,
           bw_sim_scene(sim)->domain.resolution);
    for (int s = 0; s < plan->slab_count; s++)
        printf("%s%s", s ? "," : "", plan->slabs[s].device.id);
    printf(json ? "\"" : ":");
    for (int k = 0; k < figures->count; k++)
        printf(json ? ", \"%s\": %.6g" : "  %s %.4g", figures->list[k].name, figures->list[k].value);
    print_stages(figures, json);
    print_profile(figures, sim, json);
    printf(json ? "}\n" : "\n");
    fflush(stdout);
}
