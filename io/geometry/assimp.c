/* Meshes and points from files. Of Assimp's post-processing only triangulation is used: the rest is slow. */
#include "io/geometry/readers.h"

#include <assimp/cfileio.h>
#include <assimp/cimport.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

/* ---- Files as Assimp sees them: without a byte-order mark, which would cost an OBJ file its first line ---- */

typedef struct opened {
    struct aiFile calls;
    FILE *file;
    size_t start, size;
} opened;

static size_t read_bytes(struct aiFile *file, char *bytes, size_t size, size_t count) {
    return fread(bytes, size, count, ((opened *)file)->file);
}

static size_t tell(struct aiFile *file) { return (size_t)ftell(((opened *)file)->file) - ((opened *)file)->start; }
static size_t size_of(struct aiFile *file) { return ((opened *)file)->size; }

static enum aiReturn seek(struct aiFile *file, size_t offset, enum aiOrigin origin) {
    size_t from = origin == aiOrigin_SET ? 0 : origin == aiOrigin_CUR ? tell(file) : size_of(file);
    return fseek(((opened *)file)->file, (long)(((opened *)file)->start + from + offset), SEEK_SET) ? aiReturn_FAILURE
                                                                                                    : aiReturn_SUCCESS;
}

static void close_file(struct aiFileIO *, struct aiFile *file) {
    fclose(((opened *)file)->file);
    free(file);
}

/* Materials are of no use here, so a broken one cannot matter. */
static struct aiFile *open_file(struct aiFileIO *system, const char *path, const char *) {
    struct stat facts;
    const char *extension = strrchr(path, '.');
    if ((extension && strcasecmp(extension, ".mtl") == 0) || stat(path, &facts) != 0 || !S_ISREG(facts.st_mode))
        return nullptr;
    opened *made = malloc(sizeof *made);
    FILE *file = made ? fopen(path, "rbe") : nullptr;
    if (!file) {
        *(int *)system->UserData = errno;
        free(made);
        return nullptr;
    }
    char mark[3];
    size_t start = fread(mark, 1, 3, file) == 3 && memcmp(mark, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
    *made = (opened){{.ReadProc = read_bytes, .TellProc = tell, .FileSizeProc = size_of, .SeekProc = seek},
                     file,
                     start,
                     (size_t)facts.st_size - start};
    seek(&made->calls, 0, aiOrigin_SET);
    return &made->calls;
}

/* ---- Nodes ---- */

typedef struct gathering {
    const struct aiScene *scene;
    bw_shape shape;
    int64_t count;
    float *next; /* NULL while only counting */
} gathering;

static void gather_vertex(gathering *job, const struct aiMatrix4x4 *m, struct aiVector3D v) {
    *job->next++ = m->a1 * v.x + m->a2 * v.y + m->a3 * v.z + m->a4;
    *job->next++ = m->b1 * v.x + m->b2 * v.y + m->b3 * v.z + m->b4;
    *job->next++ = m->c1 * v.x + m->c2 * v.y + m->c3 * v.z + m->c4;
}

static void gather_mesh(gathering *job, const struct aiMesh *mesh, const struct aiMatrix4x4 *transform) {
    if (job->shape == BW_SHAPE_POINTS) {
        job->count += mesh->mNumVertices;
        for (unsigned i = 0; job->next && i < mesh->mNumVertices; i++)
            gather_vertex(job, transform, mesh->mVertices[i]);
        return;
    }
    for (unsigned i = 0; i < mesh->mNumFaces; i++) {
        const struct aiFace *face = &mesh->mFaces[i];
        job->count += face->mNumIndices == 3;
        for (int corner = 0; job->next && face->mNumIndices == 3 && corner < 3; corner++)
            gather_vertex(job, transform, mesh->mVertices[face->mIndices[corner]]);
    }
}

static void gather(gathering *job, const struct aiNode *node, const struct aiMatrix4x4 *outer) {
    struct aiMatrix4x4 transform = node->mTransformation;
    if (outer) {
        transform = *outer;
        aiMultiplyMatrix4(&transform, &node->mTransformation);
    }
    for (unsigned i = 0; i < node->mNumMeshes; i++)
        gather_mesh(job, job->scene->mMeshes[node->mMeshes[i]], &transform);
    for (unsigned i = 0; i < node->mNumChildren; i++)
        gather(job, node->mChildren[i], &transform);
}

static bw_status convert(const struct aiScene *scene, bw_shape shape, bw_model *model, bw_error *error) {
    gathering job = {.scene = scene, .shape = shape};
    gather(&job, scene->mRootNode, nullptr);
    BW_TRY(bw_model_reserve(shape, job.count, model, error));
    job.next = model->positions;
    gather(&job, scene->mRootNode, nullptr);

    /* Some formats repeat a vertex for each face that it is in. */
    for (unsigned i = 0; shape == BW_SHAPE_POINTS && i < scene->mNumMeshes; i++)
        if (scene->mMeshes[i]->mNumFaces > 0 && scene->mMeshes[i]->mFaces[0].mNumIndices > 1)
            return bw_points_merge(model, error);
    return BW_OK;
}

/* ---- Reading ---- */

/* Triangulation trusts the indices, and not every format's reader has checked them. */
static bw_status check_faces(const struct aiMesh *mesh, bw_error *error) {
    if (mesh->mNumVertices > 0 && !mesh->mVertices)
        return bw_fail(error, BW_ERROR_INPUT, "the file is broken: its vertices have no positions");
    for (unsigned i = 0; i < mesh->mNumFaces; i++) {
        const struct aiFace *face = &mesh->mFaces[i];
        if (face->mNumIndices == 0)
            return bw_fail(error, BW_ERROR_INPUT, "the file is broken or cut short: face %u has no corners", i + 1);
        for (unsigned corner = 0; corner < face->mNumIndices; corner++)
            if (face->mIndices[corner] >= mesh->mNumVertices)
                return bw_fail(error, BW_ERROR_INPUT, "the file is broken: face %u has a vertex that does not exist",
                               i + 1);
    }
    return BW_OK;
}

static bw_status check_file(const char *path, bw_error *error) {
    static const char *const known[] = {".obj", ".stl", ".ply", ".gltf", ".glb"};
    const char *extension = strrchr(path, '.');
    for (int i = 0; extension && i < BW_COUNT(known); i++)
        if (strcasecmp(extension, known[i]) == 0)
            return bw_check_whole(path, extension, error);
    return bw_fail(error, BW_ERROR_INPUT, "meshes and points come from .obj, .stl, .ply, .gltf and .glb files");
}

bw_status bw_read_mesh(bw_shape shape, const char *path, bw_model *model, bw_error *error) {
    BW_TRY(check_file(path, error));
    int cause = 0;
    struct aiFileIO system = {open_file, close_file, (char *)&cause};
    const struct aiScene *scene = aiImportFileEx(path, 0, &system);
    if (!scene && cause)
        return bw_fail(error, cause == ENOMEM ? BW_ERROR_DEVICE : BW_ERROR_INPUT, "%s", strerror(cause));
    if (!scene)
        return bw_fail(error, BW_ERROR_INPUT, "the file is broken: %s", aiGetErrorString());
    bw_status status = BW_OK;
    for (unsigned i = 0; status == BW_OK && i < scene->mNumMeshes; i++)
        status = check_faces(scene->mMeshes[i], error);
    /* A step that fails has released the scene. */
    if (status == BW_OK && shape == BW_SHAPE_MESH && !aiApplyPostProcessing(scene, aiProcess_Triangulate))
        return bw_fail(error, BW_ERROR_INPUT, "the file is broken: its polygons cannot be cut into triangles");
    if (status == BW_OK)
        status = convert(scene, shape, model, error);
    aiReleaseImport(scene);
    return status;
}
