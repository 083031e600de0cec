/* Points and meshes that a scene lists, in place of a file. */
#include "io/script/script.h"

#include <string.h>

/* Entries are counted and not sorted as bw_list_length does, since there may be very many. */
static int long_list_length(lua_State *lua, const char *path) {
    if (!bw_is_table(lua, -1, nullptr) || lua_rawlen(lua, -1) == 0 || lua_rawlen(lua, -1) > BW_MAX_TRIANGLES)
        bw_mismatch(lua, -1, path, "a list that is not empty");
    return (int)lua_rawlen(lua, -1);
}

const float *bw_push_points(lua_State *lua, const char *path, int *count) {
    *count = long_list_length(lua, path);
    float *points = lua_newuserdatauv(lua, 3 * (size_t)*count * sizeof *points, 0);
    for (int i = 0; i < *count; i++) {
        double point[3];
        lua_rawgeti(lua, -2, i + 1);
        if (!bw_to_numbers(lua, -1, BW_FORM_VECTOR, point))
            bw_mismatch(lua, -2, lua_pushfstring(lua, "%s[%d]", path, i + 1), bw_form_name(BW_FORM_VECTOR));
        for (int axis = 0; axis < 3; axis++)
            points[3 * i + axis] = (float)point[axis];
        lua_pop(lua, 1);
    }
    return points;
}

typedef struct faces {
    const char *path;
    const float *vertices;
    int vertex_count, triangles;
    float *next; /* NULL while only counting */
} faces;

static void read_corner(lua_State *lua, faces *job, int face, int corner) {
    bool number = lua_rawgeti(lua, -1, corner) == LUA_TNUMBER;
    lua_Integer vertex = number ? lua_tointeger(lua, -1) : 0;
    if (vertex < 1 || vertex > job->vertex_count)
        bw_raise(lua, "%s[%d][%d] must be the number of a vertex, from 1 to %d, not %s", job->path, face, corner,
                 job->vertex_count, bw_describe(lua, -1));
    memcpy(job->next, job->vertices + 3 * (vertex - 1), 3 * sizeof(float));
    job->next += 3;
    lua_pop(lua, 1);
}

/* Each is a fan about its first corner. */
static void read_faces(lua_State *lua, faces *job) {
    job->triangles = 0;
    for (int face = 1, count = long_list_length(lua, job->path); face <= count; face++) {
        lua_Unsigned corners = lua_rawgeti(lua, -1, face) == LUA_TTABLE ? lua_rawlen(lua, -1) : 0;
        if (corners < 3)
            bw_raise(lua, "%s[%d] must be a list of 3 or more vertices, not %s", job->path, face, bw_describe(lua, -1));
        if (corners - 2 > (lua_Unsigned)(BW_MAX_TRIANGLES - job->triangles))
            bw_raise(lua, "%s may make at most %d triangles", job->path, BW_MAX_TRIANGLES);
        job->triangles += (int)corners - 2;
        for (int last = 3; job->next && last <= (int)corners; last++) {
            read_corner(lua, job, face, 1);
            read_corner(lua, job, face, last - 1);
            read_corner(lua, job, face, last);
        }
        lua_pop(lua, 1);
    }
}

const float *bw_push_triangles(lua_State *lua, const char *path, int *count) {
    int mesh = lua_gettop(lua);
    if (bw_push_sorted_keys(lua, mesh) != 2 || lua_getfield(lua, mesh, "vertices") == LUA_TNIL ||
        lua_getfield(lua, mesh, "faces") == LUA_TNIL)
        bw_raise(lua,
                 "%s must have vertices, faces and no other key, as in "
                 "mesh{ vertices = { {0, 0, 0}, {1, 0, 0}, {0, 1, 0} }, faces = { {1, 2, 3} } }",
                 path);
    faces job = {.path = lua_pushfstring(lua, "%s.faces", path)};
    const char *vertices_path = lua_pushfstring(lua, "%s.vertices", path);
    lua_getfield(lua, mesh, "vertices");
    job.vertices = bw_push_points(lua, vertices_path, &job.vertex_count);
    lua_getfield(lua, mesh, "faces");
    read_faces(lua, &job);
    float *triangles = job.next = lua_newuserdatauv(lua, 9 * (size_t)job.triangles * sizeof *triangles, 0);
    lua_insert(lua, -2);
    read_faces(lua, &job);
    lua_pop(lua, 1);
    *count = job.triangles;
    return triangles;
}
